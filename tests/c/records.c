/* Registers one record of each kind as an sdk of another age would lay it out. With -DOLDER each
   lacks its last fields, and what lies there instead would crash a host that read it. Otherwise
   each has a field that the host does not know. */
#include <string.h>

#include "phiral.h"

#ifdef OLDER
#define SIZE(record, first_missing) offsetof(record, first_missing)
#else
#define SIZE(record, first_missing) (sizeof(record) + sizeof(void *))
#endif

static const PhiralHostTable *host;
static _Alignas(max_align_t) char outer[1024], inner[1024];

/* Writes the known fields of `record` at `to`, with garbage in the place of all others. */
static void *lay_out(char *to, const void *record, size_t known, size_t size) {
  memset(to, 0xa5, known + sizeof(void *));
  return memcpy(to, record, size < known ? size : known);
}

#define LAY_OUT(record) lay_out(outer, &record, sizeof record, record.size)

static void count(const void *data, PhiralContext *cx, PhiralOp function) {
  (void)data, (void)function;
  host->count(cx, PHIRAL_TEXT("functions seen"), 1);
}

static void print(const void *data, PhiralContext *cx, PhiralOpSlice ops, uint32_t kind) {
  (void)data, (void)ops, (void)kind;
  host->output(cx, PHIRAL_TEXT("printed by aged\n"));
}

size_t phiral_plugin(const PhiralHostTable *table, PhiralRegistrar *registrar) {
  host = table;
  PhiralText name = PHIRAL_TEXT("aged");

  size_t pass_size = offsetof(PhiralPassRecord, run) + sizeof(void *);
#ifndef OLDER
  pass_size = SIZE(PhiralPassRecord, run);
#endif
  PhiralPassRecord pass = {.size = pass_size, .name = name, .run = count};
  host->register_pass(registrar, LAY_OUT(pass));

  PhiralAnalysisRecord analysis = {.size = SIZE(PhiralAnalysisRecord, describe), .name = name};
  host->register_analysis(registrar, LAY_OUT(analysis));

  PhiralFormatRecord format = {
      .size = SIZE(PhiralFormatRecord, separator), .name = name, .print = print};
  host->register_format(registrar, LAY_OUT(format));

  PhiralAttachmentRecord attachment = {
      .size = SIZE(PhiralAttachmentRecord, interface), .subject = name};
  host->register_attachment(registrar, LAY_OUT(attachment));

  size_t op_size = SIZE(PhiralOpRecord, required_attributes);
  PhiralOpRecord make = {.name = PHIRAL_TEXT("aged.make"), .results = {1, 1}};
  PhiralOpRecord take = {.name = PHIRAL_TEXT("aged.take"), .operands = {1, 1}};
  lay_out(inner, &make, sizeof make, op_size);
  lay_out(inner + op_size, &take, sizeof take, op_size);
  PhiralDialectRecord dialect = {
      .size = sizeof dialect, .name = name, .ops = {(void *)inner, 2}, .op_size = op_size};
  host->register_dialect(registrar, LAY_OUT(dialect));

  PhiralOpRecord pair[] = {{.name = PHIRAL_TEXT("short.a")}, {.name = PHIRAL_TEXT("short.b")}};
  PhiralDialectRecord other = {
      .size = SIZE(PhiralDialectRecord, verify), .name = PHIRAL_TEXT("short"), .ops = {pair, 2}};
  host->register_dialect(registrar, LAY_OUT(other));
  return sizeof *table;
}
