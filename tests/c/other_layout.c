/* Loads the plugin INNER as a host would that keeps bodies in another layout than its sdk knows. */
#include <dlfcn.h>
#include <string.h>

#include "phiral.h"

static PhiralHostTable table;

static const void *no_storage(PhiralCx cx, uint32_t layout) {
  (void)cx, (void)layout;
  return NULL;
}

size_t phiral_plugin(const PhiralHostTable *host, PhiralRegistrar *registrar) {
  size_t (*inner)(const PhiralHostTable *, PhiralRegistrar *);
  void *address = dlsym(dlopen(INNER, RTLD_NOW), "phiral_plugin");
  memcpy(&inner, &address, sizeof inner);
  table = *host;
  table.storage = no_storage;
  return inner(&table, registrar);
}
