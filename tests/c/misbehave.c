/* The pass `misbehave` runs the statement ACTION, and loading it runs the statement ON_LOAD. */
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "phiral.h"

#ifndef ON_LOAD
#define ON_LOAD
#endif

int *volatile nowhere;

void say(const char *line) { fprintf(stderr, "%s\n", line); }

int descend(int depth) {
  volatile char frame[512];
  frame[0] = 1;
  return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

static void run(const void *data, PhiralContext *context, PhiralOp function) {
  (void)data, (void)context, (void)function;
  ACTION;
}

size_t phiral_plugin(const PhiralHostTable *host, PhiralRegistrar *registrar) {
  PhiralPassRecord pass = {.size = sizeof pass, .name = PHIRAL_TEXT("misbehave"), .run = run};
  ON_LOAD;
  host->register_pass(registrar, &pass);
  return sizeof *host;
}
