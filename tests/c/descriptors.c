/* Calls a lowered function through its C interface, with descriptors laid out as MLIR documents. */
#include <stdint.h>
#include <stdio.h>

typedef struct { int32_t *allocated, *aligned; intptr_t offset, sizes[2], strides[2]; } Matrix;
typedef struct { int32_t *allocated, *aligned; intptr_t offset, size, stride; } Row;

void _mlir_ciface_second_row(Row *result, Matrix *matrix);

int main(void) {
  int32_t numbers[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  Matrix odd = {numbers, numbers, 1, {2, 3}, {6, 2}};
  Row row;
  _mlir_ciface_second_row(&row, &odd);
  for (intptr_t i = 0; i < row.size; i++)
    printf("%d%c", row.aligned[row.offset + i * row.stride], i + 1 < row.size ? ' ' : '\n');
  return 0;
}
