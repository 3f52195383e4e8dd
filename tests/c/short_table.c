/* A plugin that knows only the first slot of the table, and no header. With -DNEEDS=n it claims to
   need a table of n bytes. */
#include <stdbool.h>
#include <stddef.h>

struct text { const char *data; size_t length; };

struct pass {
  size_t size;
  const void *data;
  struct text name, summary, dialect, options;
  bool on_module;
  void (*run)(const void *data, void *context, unsigned function);
};

struct table {
  size_t size;
  void (*register_pass)(void *registrar, const struct pass *pass);
};

#ifndef NEEDS
#define NEEDS sizeof(struct table)
#endif

static void run(const void *data, void *context, unsigned function) {
  (void)data, (void)context, (void)function;
}

size_t phiral_plugin(const struct table *host, void *registrar) {
  struct pass pass = {.size = sizeof pass, .name = {"idle", 4}, .run = run};
  if (host->size >= NEEDS)
    host->register_pass(registrar, &pass);
  return NEEDS;
}
