/* A pass in C: it puts the constant operand of a commutative op on the right. */
#include "phiral.h"

static const PhiralHostTable *host;

static bool is_constant(PhiralContext *cx, PhiralValue value) {
  return host->origin(cx, value).tag == PHIRAL_TAG_TERM;
}

static void run(const void *data, PhiralContext *cx, PhiralOp function) {
  (void)data;
  PhiralRegion body = host->regions(cx, function).data[0];
  for (PhiralBlock block = host->entry_block(cx, body); block; block = host->next_block(cx, block)) {
    for (PhiralOp op = host->first_op(cx, block); op; op = host->next_op(cx, op)) {
      if (!(host->traits(cx, op) & PHIRAL_TRAITS_COMMUTATIVE))
        continue;
      /* Copy them first: an edit ends the life of a slice that the host has lent. */
      PhiralValue lhs = host->operands(cx, op).data[0], rhs = host->operands(cx, op).data[1];
      if (is_constant(cx, lhs) && !is_constant(cx, rhs)) {
        host->set_operand(cx, op, 0, rhs);
        host->set_operand(cx, op, 1, lhs);
        host->count(cx, PHIRAL_TEXT("swapped"), 1);
      }
    }
  }
}

size_t phiral_plugin(const PhiralHostTable *table, PhiralRegistrar *registrar) {
  if (table->size >= sizeof *table) {
    host = table;
    PhiralPassRecord pass = {
        .size = sizeof pass,
        .name = PHIRAL_TEXT("swap"),
        .summary = PHIRAL_TEXT("Puts constants on the right"),
        .run = run,
    };
    host->register_pass(registrar, &pass);
  }
  return sizeof *table;
}
