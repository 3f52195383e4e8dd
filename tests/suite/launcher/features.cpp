// What a split could break in C++. Compiled twice, with PART as 1 and as 2, and linked.
extern "C" int printf(const char *, ...);

#define APART __attribute__((noinline))

struct Noisy {
  const char *name;
  APART explicit Noisy(const char *name) : name(name) { printf("make %s\n", name); }
  APART ~Noisy() { printf("drop %s\n", name); }
};
static Noisy zulu("zulu"), alfa("alfa");
inline Noisy everywhere("everywhere");
template <int N> struct Holder { static Noisy member; };
template <int N> Noisy Holder<N>::member("member");
inline thread_local Noisy per_thread("per thread");
__attribute__((init_priority(120))) static Noisy urgent("urgent");

inline int next() { static int counter = printf("first\n"); return ++counter; }

struct Shape {
  virtual ~Shape() { printf("shape %d\n", next()); }
  virtual int sides() const { return 0; }
};
template <int N> struct Polygon : Shape { int sides() const override { return N + next(); } };
namespace { struct Hidden : Shape { int sides() const override { return -PART; } }; }

APART static Shape *make(int n) { return n ? static_cast<Shape *>(new Polygon<3>) : new Hidden; }
APART static void fail(int n) { Noisy guard("guard"); if (n) throw Polygon<4>(); }
APART static int (*address())() { return next; }

APART static void report() {
  for (int n = 0; n < 2; n++) {
    Shape *shape = make(n);
    printf("%d %d\n", shape->sides(), dynamic_cast<Polygon<3> *>(shape) != nullptr);
    delete shape;
    try { fail(n); } catch (const Shape &caught) { printf("caught %d\n", caught.sides()); }
  }
  printf("%s %s %d\n", Holder<1>::member.name, per_thread.name, address() == next);
}

struct Keyed : Shape { Keyed(); ~Keyed() override; };
void second_part();

#if PART == 1
int main() { report(); second_part(); Keyed(); }
#else
Keyed::Keyed() { printf("keyed\n"); }
Keyed::~Keyed() { printf("unkeyed\n"); }
void second_part() { report(); Keyed(); }
#endif
