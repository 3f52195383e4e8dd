/* phiral's plugin interface for C. Generated from the `abi` module of phiral-sdk: do not edit.
 *
 * Handles are 32-bit, and 0 means "none". A slice that the host returns lives until the next edit,
 * and must not be passed to one. The table and the records only ever grow at their end. */
#ifndef PHIRAL_H
#define PHIRAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PhiralContext PhiralContext;
typedef struct PhiralRegistrar PhiralRegistrar;
typedef struct PhiralTermDirectory PhiralTermDirectory;
typedef uint64_t PhiralTraits;
typedef uint32_t PhiralOp;
typedef uint32_t PhiralValue;
typedef uint32_t PhiralBlock;
typedef uint32_t PhiralRegion;
typedef uint32_t PhiralAttr;
typedef uint32_t PhiralType;
typedef uint32_t PhiralName;
typedef uint32_t PhiralSymbol;
typedef uint32_t PhiralTermKind;
typedef uint32_t PhiralTag;
typedef uint32_t PhiralLevel;

#define PHIRAL_TRAITS_FUNCTION UINT64_C(0xc0)
#define PHIRAL_TRAITS_TERMINATOR UINT64_C(0x1)
#define PHIRAL_TRAITS_PHI UINT64_C(0x2)
#define PHIRAL_TRAITS_SPECULATABLE UINT64_C(0x1c)
#define PHIRAL_TRAITS_PURE UINT64_C(0xc)
#define PHIRAL_TRAITS_REMOVABLE UINT64_C(0x4)
#define PHIRAL_TRAITS_COMMUTATIVE UINT64_C(0x20)
#define PHIRAL_TRAITS_ISOLATED UINT64_C(0x40)
#define PHIRAL_TRAITS_SYMBOL_TABLE UINT64_C(0x100)
#define PHIRAL_TRAITS_GRAPH_REGIONS UINT64_C(0x200)
#define PHIRAL_TRAITS_NO_TERMINATOR UINT64_C(0x400)
#define PHIRAL_TRAITS_DEBUG UINT64_C(0x800)
#define PHIRAL_TRAITS_DYNAMIC UINT64_C(0x1000)
#define PHIRAL_TRAITS_USE_ORDER UINT64_C(0x2000)
#define PHIRAL_TRAITS_REDEFINABLE UINT64_C(0x4000)
#define PHIRAL_TRAITS_NO_OPTIMIZE UINT64_C(0x8000)
#define PHIRAL_TRAITS_UNREGISTERED UINT64_C(0x10000)
#define PHIRAL_TRAITS_FRAMING UINT64_C(0x20000)
#define PHIRAL_TRAITS_FORWARDS_OPERANDS UINT64_C(0x40000)
#define PHIRAL_TRAITS_SELF_CONTAINED UINT64_C(0x80000)

// One place that reads a value, or that refers to a block.
typedef struct PhiralUse {
  // The reader.
  PhiralOp op;
  // Which of its operands, or of its block references.
  uint32_t index;
} PhiralUse;

// A range of bytes, counted from the start of the entity that was parsed.
typedef struct PhiralSpan {
  // The first byte.
  uint32_t start;
  // One past the last byte.
  uint32_t end;
} PhiralSpan;

// An attribute with its name.
typedef struct PhiralField {
  // The key.
  PhiralName name;
  // The attribute.
  PhiralAttr value;
} PhiralField;

#define PHIRAL_TERM_UNIT 0
// `number` is 0 or 1.
#define PHIRAL_TERM_BOOL 1
#define PHIRAL_TERM_INT 2
// `text` holds more than eight bytes of two's complement, least significant first.
#define PHIRAL_TERM_BIG_INT 3
#define PHIRAL_TERM_STRING 4
// `head` is the sigil. `number` is -1 if `text` is the name.
#define PHIRAL_TERM_SYMBOL 5
#define PHIRAL_TERM_TYPE 6
#define PHIRAL_TERM_LIST 7
// `children` alternates names and values.
#define PHIRAL_TERM_DICT 8
#define PHIRAL_TERM_NODE 9
// `children` alternates names and values.
#define PHIRAL_TERM_RECORD 10

typedef struct { const char *data; size_t length; } PhiralText;

typedef struct { const PhiralAttr *data; size_t length; } PhiralAttrSlice;

// A name, symbol, type or attribute. The fields that its kind does not use are zero or empty.
typedef struct PhiralRawTerm {
  PhiralTermKind kind;
  PhiralName head;
  int64_t number;
  PhiralText text;
  PhiralAttrSlice children;
} PhiralRawTerm;

// The label of a value or block: `text` if that is not empty, else `number` unless that is -1.
typedef struct PhiralRawLabel {
  PhiralText text;
  int64_t number;
} PhiralRawLabel;

// A tagged handle: where a value comes from, or what a mention or note is about.
typedef struct PhiralTagged {
  PhiralTag tag;
  uint32_t handle;
} PhiralTagged;

#define PHIRAL_TAG_NONE 0
#define PHIRAL_TAG_OP 1
#define PHIRAL_TAG_BLOCK 2
#define PHIRAL_TAG_VALUE 3
// An attribute or a symbol.
#define PHIRAL_TAG_TERM 4

typedef struct { const PhiralValue *data; size_t length; } PhiralValueSlice;

typedef struct { const PhiralType *data; size_t length; } PhiralTypeSlice;

typedef struct { const PhiralField *data; size_t length; } PhiralFieldSlice;

typedef struct { const PhiralBlock *data; size_t length; } PhiralBlockSlice;

// A new op. It goes before `before` if that is set, else at the end of `block` if that is set.
typedef struct PhiralRawOp {
  PhiralName name;
  uint32_t regions;
  PhiralValueSlice operands;
  PhiralTypeSlice result_types;
  PhiralFieldSlice attributes;
  PhiralBlockSlice blocks;
  PhiralSpan span;
  // If set, the new op takes its span and its location attributes from this one.
  PhiralOp origin;
  PhiralBlock block;
  PhiralOp before;
} PhiralRawOp;

// What nearly every walk over ops reads of each.
typedef struct PhiralRawOpParts {
  PhiralName name;
  PhiralBlock block;
  PhiralValueSlice operands;
  PhiralValueSlice results;
  PhiralFieldSlice attributes;
} PhiralRawOpParts;

// One block of a tree that is listed parents first. A root has no parent.
typedef struct PhiralTreeNode {
  PhiralBlock block;
  PhiralBlock parent;
} PhiralTreeNode;

// One loop of a forest that is listed parents first.
typedef struct PhiralRawLoop {
  // The position of the enclosing loop plus one, or 0.
  uint32_t parent;
  // Its range of `RawLoops::blocks`: the header, its other own blocks, then its inner loops'.
  uint32_t start;
  uint32_t end;
} PhiralRawLoop;

typedef struct { const PhiralRawLoop *data; size_t length; } PhiralRawLoopSlice;

typedef struct PhiralRawLoops {
  PhiralRawLoopSlice loops;
  PhiralBlockSlice blocks;
} PhiralRawLoops;

// An op of another entity, to be read through `context`, which is null if there is none.
typedef struct PhiralRawDefinition {
  PhiralContext *context;
  PhiralOp op;
} PhiralRawDefinition;

#define PHIRAL_LEVEL_ERROR 0
#define PHIRAL_LEVEL_WARNING 1
#define PHIRAL_LEVEL_REMARK 2
// The plugin itself is broken, as after a panic. The host names it.
#define PHIRAL_LEVEL_FAILURE 3

// How many operands, results, regions or block references an op may have.
typedef struct PhiralArity {
  // The lowest count.
  uint32_t least;
  // The highest count.
  uint32_t most;
} PhiralArity;

// The extent of one entity: a stretch of text that parses on its own, into any number of
// top-level ops. An entity is the unit of caching and of parallel work, so a function is one,
// and a run of small definitions shares one.
typedef struct PhiralPiece {
  // Its length in bytes, at least 1. Blank space and comments belong to a neighbour.
  size_t length;
  // The format's own number for this sort of entity, handed back to its hooks.
  uint32_t kind;
  // If set, the entity is parsed twice: as an outline, for the symbols that it defines, and
  // then in full with the module's symbols in view. If not, the outline is all there is.
  bool has_body;
} PhiralPiece;

typedef struct { const PhiralText *data; size_t length; } PhiralTextSlice;

typedef struct PhiralPassRecord {
  size_t size;
  const void *data;
  PhiralText name;
  PhiralText summary;
  // If not empty, the pass sees only functions of this dialect.
  PhiralText dialect;
  // The keys that `name<key=value>` may give.
  PhiralTextSlice options;
  // Runs once on the whole module, with no function.
  bool on_module;
  void (*run)(const void *, PhiralContext *, PhiralOp function);
} PhiralPassRecord;

typedef struct PhiralAnalysisRecord {
  size_t size;
  const void *data;
  PhiralText name;
  PhiralText summary;
  // If not empty, the analysis sees only functions of this dialect.
  PhiralText dialect;
  // Gives its result to `output`.
  void (*run)(const void *, PhiralContext *, PhiralOp function);
  // Explains a result through `note`.
  void (*describe)(const void *, PhiralContext *, PhiralOp function, PhiralText);
} PhiralAnalysisRecord;

typedef struct PhiralOpRecord {
  PhiralText name;
  PhiralText summary;
  PhiralTraits traits;
  PhiralArity operands;
  PhiralArity results;
  PhiralArity regions;
  PhiralArity blocks;
  PhiralTextSlice required_attributes;
} PhiralOpRecord;

// A table of C functions that a dialect offers under a well-known name.
typedef struct PhiralInterfaceRecord {
  PhiralText name;
  const void *table;
} PhiralInterfaceRecord;

typedef struct { const PhiralOpRecord *data; size_t length; } PhiralOpRecordSlice;

typedef struct { const PhiralInterfaceRecord *data; size_t length; } PhiralInterfaceRecordSlice;

typedef struct { const PhiralOp *data; size_t length; } PhiralOpSlice;

typedef struct PhiralDialectRecord {
  size_t size;
  const void *data;
  PhiralText name;
  PhiralText summary;
  PhiralOpRecordSlice ops;
  // Accepts ops that `ops` does not list; they get `DYNAMIC` as their only trait.
  bool open;
  // The name of its phi op, or empty if it merges values in block arguments.
  PhiralText phi;
  PhiralTextSlice hint_attributes;
  PhiralTextSlice location_attributes;
  PhiralInterfaceRecordSlice interfaces;
  // Checks all of an entity's ops of this dialect, once structure and dominance are sound.
  void (*verify)(const void *, PhiralContext *, PhiralOpSlice);
  PhiralTraits (*traits)(const void *, PhiralContext *, PhiralOp);
  PhiralValue (*fold)(const void *, PhiralContext *, PhiralOp);
  PhiralValue (*undefined)(const void *, PhiralContext *, PhiralType, PhiralBlock);
  void (*drop_debug_use)(const void *, PhiralContext *, PhiralUse);
  // Gives the dialect's own spelling of a type to `output`.
  void (*describe_type)(const void *, PhiralContext *, PhiralType);
  // Its reference page, in Markdown.
  PhiralText (*reference)(const void *);
} PhiralDialectRecord;

typedef struct PhiralFormatRecord {
  size_t size;
  const void *data;
  // Its word for `-x` and `--emit`, and its files' extension.
  PhiralText name;
  uint32_t (*detect)(const void *, PhiralText text);
  PhiralPiece (*split)(const void *, PhiralText rest, uint32_t previous);
  void (*parse)(const void *, PhiralContext *, PhiralText text, uint32_t kind, bool outline);
  // Gives the text to `output`.
  void (*print)(const void *, PhiralContext *, PhiralOpSlice, uint32_t kind);
  PhiralText (*separator)(const void *, PhiralName, PhiralName);
  // If not empty, the format whose files this one prints in another style.
  PhiralText style_of;
} PhiralFormatRecord;

typedef struct { const PhiralRegion *data; size_t length; } PhiralRegionSlice;

typedef struct { const PhiralTreeNode *data; size_t length; } PhiralTreeNodeSlice;

// Every service of the host. Each slot does what the method of the same name on
// `Ir` documents.
typedef struct PhiralHostTable {
  // The size of this table in bytes. A plugin uses no slot beyond it.
  size_t size;
  void (*register_pass)(PhiralRegistrar *, const PhiralPassRecord *);
  void (*register_analysis)(PhiralRegistrar *, const PhiralAnalysisRecord *);
  void (*register_dialect)(PhiralRegistrar *, const PhiralDialectRecord *);
  void (*register_format)(PhiralRegistrar *, const PhiralFormatRecord *);
  PhiralAttr (*intern)(const PhiralRawTerm *);
  const PhiralRawTerm *(*term)(PhiralAttr);
  const PhiralTermDirectory *terms;
  PhiralBlock (*top)(PhiralContext *);
  PhiralName (*op_name)(PhiralContext *, PhiralOp);
  PhiralTraits (*traits)(PhiralContext *, PhiralOp);
  PhiralTraits (*declared_traits)(PhiralContext *, PhiralOp);
  bool (*is_erased)(PhiralContext *, PhiralOp);
  PhiralValueSlice (*operands)(PhiralContext *, PhiralOp);
  PhiralValueSlice (*results)(PhiralContext *, PhiralOp);
  PhiralBlockSlice (*block_refs)(PhiralContext *, PhiralOp);
  PhiralRegionSlice (*regions)(PhiralContext *, PhiralOp);
  PhiralFieldSlice (*attrs)(PhiralContext *, PhiralOp);
  PhiralSpan (*span)(PhiralContext *, PhiralOp);
  PhiralBlock (*block_of)(PhiralContext *, PhiralOp);
  PhiralOp (*next_op)(PhiralContext *, PhiralOp);
  PhiralOp (*previous_op)(PhiralContext *, PhiralOp);
  bool (*precedes)(PhiralContext *, PhiralOp, PhiralOp);
  PhiralOp (*first_op)(PhiralContext *, PhiralBlock);
  PhiralOp (*last_op)(PhiralContext *, PhiralBlock);
  PhiralValueSlice (*arguments)(PhiralContext *, PhiralBlock);
  PhiralRawLabel (*block_label)(PhiralContext *, PhiralBlock);
  PhiralRegion (*region_of)(PhiralContext *, PhiralBlock);
  PhiralBlock (*next_block)(PhiralContext *, PhiralBlock);
  PhiralBlock (*previous_block)(PhiralContext *, PhiralBlock);
  PhiralBlock (*entry_block)(PhiralContext *, PhiralRegion);
  PhiralOp (*owner)(PhiralContext *, PhiralRegion);
  PhiralType (*type_of)(PhiralContext *, PhiralValue);
  // An op, a block, a term for a constant, or none for a placeholder.
  PhiralTagged (*origin)(PhiralContext *, PhiralValue);
  PhiralRawLabel (*label)(PhiralContext *, PhiralValue);
  PhiralUse (*first_use)(PhiralContext *, PhiralValue);
  PhiralUse (*next_use)(PhiralContext *, PhiralUse);
  PhiralUse (*first_block_use)(PhiralContext *, PhiralBlock);
  PhiralUse (*next_block_use)(PhiralContext *, PhiralUse);
  PhiralOp (*create_op)(PhiralContext *, const PhiralRawOp *);
  // Before `before` if that is set, else to the end of the block.
  void (*move_op)(PhiralContext *, PhiralOp, PhiralBlock, PhiralOp before);
  // Leaves uses of its results as they are; the verifier reports any that remain.
  void (*erase_op)(PhiralContext *, PhiralOp);
  void (*set_operand)(PhiralContext *, PhiralOp, uint32_t, PhiralValue);
  void (*set_operands)(PhiralContext *, PhiralOp, PhiralValueSlice);
  void (*push_operand)(PhiralContext *, PhiralOp, PhiralValue);
  void (*set_block_ref)(PhiralContext *, PhiralOp, uint32_t, PhiralBlock);
  void (*set_block_refs)(PhiralContext *, PhiralOp, PhiralBlockSlice);
  void (*push_block_ref)(PhiralContext *, PhiralOp, PhiralBlock);
  // None removes the attribute.
  void (*set_attr)(PhiralContext *, PhiralOp, PhiralName, PhiralAttr);
  void (*set_span)(PhiralContext *, PhiralOp, PhiralSpan);
  PhiralBlock (*create_block)(PhiralContext *);
  // Before `before` if that is set, else to the end of the region.
  void (*move_block)(PhiralContext *, PhiralBlock, PhiralRegion, PhiralBlock before);
  void (*erase_block)(PhiralContext *, PhiralBlock);
  PhiralValue (*add_argument)(PhiralContext *, PhiralBlock, PhiralType);
  void (*remove_argument)(PhiralContext *, PhiralBlock, uint32_t);
  void (*set_block_label)(PhiralContext *, PhiralBlock, PhiralRawLabel);
  PhiralValue (*constant)(PhiralContext *, PhiralType, PhiralAttr);
  PhiralValue (*placeholder)(PhiralContext *, PhiralType);
  void (*set_type)(PhiralContext *, PhiralValue, PhiralType);
  void (*set_label)(PhiralContext *, PhiralValue, PhiralRawLabel);
  void (*replace_uses)(PhiralContext *, PhiralValue, PhiralValue);
  void (*watch_changes)(PhiralContext *, bool);
  PhiralOpSlice (*take_changes)(PhiralContext *);
  PhiralValue (*fold)(PhiralContext *, PhiralOp);
  PhiralValue (*undefined)(PhiralContext *, PhiralType, PhiralBlock);
  void (*drop_debug_use)(PhiralContext *, PhiralUse);
  PhiralName (*phi_name)(PhiralContext *, PhiralBlock);
  // 0 for meaning, 1 for a hint, 2 for a location.
  uint32_t (*attr_role)(PhiralContext *, PhiralOp, PhiralName);
  PhiralName (*describe_type)(PhiralContext *, PhiralType);
  bool (*has_dialect)(PhiralContext *, PhiralName);
  const void *(*interface)(PhiralContext *, PhiralName dialect, PhiralName interface);
  uint64_t (*cfg_version)(PhiralContext *);
  PhiralBlockSlice (*reverse_postorder)(PhiralContext *, PhiralRegion);
  PhiralTreeNodeSlice (*dominators)(PhiralContext *, PhiralRegion, bool post);
  PhiralRawLoops (*loops)(PhiralContext *, PhiralRegion);
  PhiralText (*analysis)(PhiralContext *, PhiralName, PhiralOp);
  PhiralAttr (*symbol)(PhiralContext *, PhiralSymbol);
  PhiralRawDefinition (*definition)(PhiralContext *, PhiralSymbol, bool transformed);
  void (*declare)(PhiralContext *, PhiralAttr);
  // True once a query was cancelled: answers are empty, and the hook should return.
  bool (*is_interrupted)(PhiralContext *);
  PhiralName (*option)(PhiralContext *, PhiralName);
  PhiralName (*setting)(PhiralContext *, PhiralName);
  void (*report)(PhiralContext *, PhiralLevel, PhiralSpan, PhiralText);
  void (*count)(PhiralContext *, PhiralText, uint64_t);
  void (*note)(PhiralContext *, PhiralTagged, PhiralText);
  bool (*wants_mentions)(PhiralContext *);
  void (*mention)(PhiralContext *, PhiralTagged, PhiralSpan, bool defines);
  // Appends to the result of the running hook.
  void (*output)(PhiralContext *, PhiralText);
  // `set_label` for a number, which most values that a parser reads have.
  void (*set_number)(PhiralContext *, PhiralValue, uint32_t);
  // The answers of five getters in one call.
  PhiralRawOpParts (*op_parts)(PhiralContext *, PhiralOp);
} PhiralHostTable;

#define PHIRAL_TEXT(literal) ((PhiralText){(literal), sizeof(literal) - 1})

/* What a plugin exports. It returns the size of the table that it needs, and registers what it has
 * only if `host->size` is at least that. */
size_t phiral_plugin(const PhiralHostTable *host, PhiralRegistrar *registrar);

#ifdef __cplusplus
}
#endif

#endif
