// What a split could break in C. Compiled twice, with PART as 1 and as 2, and linked.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

static int calls = PART * 10;
static _Thread_local int local_calls = PART;
static const short squares[] = {0, 1, 4, 9, 16};
APART static int count(void) { return calls++ + local_calls++; }
APART static int square(int n) { return squares[n % 5] + count(); }

// No library function, whatever its name.
APART static int abs(int n) { return n + 1000; }
APART static int use_abs(void) { return abs(-5); }

// Small enough to be inlined, and still each has one address.
static int tiny(int n) { return n + PART; }
static const char *list(void) { return "one\0two\0"; }
static int *shared_slot(void) { static int slot; return &slot; }
APART static void *tiny_here(void) { return tiny(0) ? tiny : 0; }
APART static void *tiny_there(void) { return tiny; }
APART static const char *list_here(void) { ++*shared_slot(); return list(); }
APART static const char *list_there(void) { ++*shared_slot(); return list(); }

struct entry { const char *name; };
#define ENTRY(id) __attribute__((used, section("entries"))) static struct entry id = {#id}
ENTRY(zebra); ENTRY(ant); ENTRY(moth);
extern struct entry __start_entries[], __stop_entries[];

__attribute__((constructor)) static void zeta(void) { printf("zeta %d\n", count()); }
__attribute__((constructor)) static void alpha(void) { printf("alpha %d\n", count()); }
__attribute__((constructor(150))) static void omega(void) { printf("omega %d\n", count()); }
__attribute__((destructor)) static void last(void) { printf("last %d\n", count()); }

APART static int step(int n) {
  static const void *const targets[] = {&&even, &&odd};
  goto *targets[n & 1];
even: return count();
odd: return -count();
}

APART static int sum(int n, ...) {
  va_list rest;
  va_start(rest, n);
  int total = 0;
  while (n--) total += va_arg(rest, int);
  va_end(rest);
  return total;
}

#if defined(__x86_64__) && defined(__ELF__)
__asm__(".macro load_seven to\n movl $7, \\to\n.endm\n"
        ".pushsection .text\nfrom_module_assembly: movl $9, %eax\n ret\n.popsection");
__attribute__((visibility("hidden"))) int from_module_assembly(void);
__attribute__((used)) static int named_by_assembly = 11;
APART static int seven(void) { int n; __asm__("load_seven %0" : "=r"(n)); return n; }
APART static int nine(void) { return from_module_assembly(); }
APART static int eleven(void) { int n; __asm__("movl named_by_assembly(%%rip), %0" : "=r"(n)); return n; }
APART static int assembly(void) { return seven() + nine() + eleven(); }
#else
static int assembly(void) { return 0; }
#endif

APART static void report(void) {
  printf("%d %d %d %d %d\n", square(3), use_abs(), step(PART), sum(2, 3, 4), assembly());
  printf("%d %d ", tiny_here() == tiny_there(), list_here() == list_there());
  printf("%d\n", *shared_slot());
}

#if PART == 1
int tentative;
int value = 5;
extern int same_value __attribute__((alias("value")));
APART int write_one_read_other(void) { value = 1; same_value = 2; return value; }
__attribute__((visibility("hidden"))) APART int hidden(void) { return count(); }
__attribute__((visibility("protected"))) APART int protected(void) { return hidden(); }
int other_name(void) __attribute__((weak, alias("protected")));
__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((weak)) int absent(void);
static int (*choose(void))(void) { return use_abs; }
int chosen(void) __attribute__((ifunc("choose")));
APART int call_chosen(void) { return chosen(); }
void second_part(void);

int main(void) {
  report();
  second_part();
  for (struct entry *it = __start_entries; it < __stop_entries; it++) puts(it->name);
  printf("%d %d %d %d %d\n", other_name(), replaced(), !absent, ++tentative, call_chosen());
  printf("%d\n", write_one_read_other());
}
#else
int replaced(void) { return 2; }
void second_part(void) { report(); }
#endif
