//! The operands and properties that hold no register value and no block, in both directions.
//!
//! Each is a node named for its rule in the grammar, whose parameters are the rule's parts:
//! `@g + 4` is `mir.symbolic<mir.global<"g">, mir.plus<4>>`. One table says how each is spelled.

use phiral_sdk::grammar::Node;
use phiral_sdk::{Attr, AttrKind, Name, NameMap, memo, name};
use smallvec::SmallVec;

use super::grammar::Rule;
use super::write_integer;

/// What stands before, between and after the parts.
type Spelling = [&'static str; 3];

macro_rules! phrases {
    ($($rule:ident = $open:literal $between:literal $close:literal;)*) => {
        static SPELLINGS: NameMap<Spelling> =
            NameMap::new(&[$((concat!("mir.", stringify!($rule)), [$open, $between, $close])),*]);

        fn head(rule: Rule) -> Option<Name> {
            match rule {
                $(Rule::$rule => Some(name!(concat!("mir.", stringify!($rule)))),)*
                _ => None,
            }
        }
    };
}

phrases! {
    quoted = "\"" "" "\"";
    block_property = "" " " "";
    livein = "" ":" "";
    annotation = "" " " "";
    physical_register = "$" "" "";
    scalar = "s" "" "";
    pointer = "p" "" "";
    vector = "<" " x " ">";
    scalable_vector = "<vscale x " " x " ">";
    immediate = "" " /* " " */";
    flagged = "" " " "";
    target_flags = "target-flags(" ", " ")";
    symbolic = "" "" "";
    plus = " + " "" "";
    minus = " - " "" "";
    subregister_index = "%subreg." "" "";
    stack_object = "%stack." "." "";
    fixed_stack_object = "%fixed-stack." "" "";
    pool_constant = "%const." "" "";
    jump_table = "%jump-table." "" "";
    ir_block = "%ir-block." "" "";
    ir_value = "%ir." "" "";
    global = "@" "" "";
    external_symbol = "&" "" "";
    machine_symbol = "<mcsymbol " "" ">";
    block_address = "blockaddress(" ", " ")";
    target_index = "target-index(" "" ")";
    typed_integer = "" " " "";
    float = "" " " "";
    intrinsic = "intrinsic(" "" ")";
    integer_predicate = "intpred(" "" ")";
    float_predicate = "floatpred(" "" ")";
    shuffle_mask = "shufflemask(" ", " ")";
    live_out = "liveout(" ", " ")";
    custom_register_mask = "CustomRegMask(" "," ")";
    instruction_reference = "dbg-instr-ref(" ", " ")";
    lane_mask = "lanemask(" "" ")";
    register_mask = "" "" "";
    frame_directive = "" " " "";
    frame_arguments = "" ", " "";
    metadata_reference = "!" "" "";
    metadata_node = "!" "" "";
    metadata_arguments = "(" ", " ")";
    metadata_field = "" ": " "";
    memory = "(" ", " ")";
    access = "" " " "";
    synchronization_scope = "syncscope(" "" ")";
    memory_type = "(" "" ")";
    address = "" " " "";
    location = "" "" "";
    ir_constant = "`" "" "`";
    call_entry = "call-entry " "" "";
    custom_location = "custom " "" "";
    memory_property = "" " " "";
}

/// The term for `node`.
fn term(node: Node<'_, Rule>) -> Attr {
    let Some(head) = head(node.rule()) else {
        let is_number = matches!(node.rule(), Rule::number | Rule::integer);
        let text = if node.rule() == Rule::note { node.text().trim_ascii() } else { node.text() };
        let number = is_number.then(|| node.as_str().parse().ok()).flatten();
        return number.map_or_else(|| Attr::string(text), Attr::int);
    };
    let parts: SmallVec<[Attr; 6]> = node.children().map(term).collect();
    let only_adds_a_suffix = matches!(
        node.rule(),
        Rule::immediate | Rule::symbolic | Rule::location | Rule::livein | Rule::metadata_field
    );
    match *parts {
        [only] if only_adds_a_suffix => only,
        _ => Attr::node(head, &parts),
    }
}

/// What `make` gives for this text of this rule, remembered: most operands come again and again.
pub(super) fn remembered(node: Node<'_, Rule>, make: impl FnOnce() -> Attr) -> Attr {
    memo!(TERMS: Box<[u8]> => (Rule, Attr));
    if let Some((rule, known)) = TERMS.get(node.text())
        && rule == node.rule()
    {
        return known;
    }
    let made = make();
    TERMS.insert(node.text().into(), (node.rule(), made));
    made
}

pub(super) fn read(node: Node<'_, Rule>) -> Attr {
    remembered(node, || term(node))
}

/// Spells `term`. None if it is no phrase, which only another syntax or a pass can bring about.
pub(super) fn write(term: Attr, out: &mut Vec<u8>) -> Option<()> {
    match term.kind() {
        AttrKind::Int(number) => write_integer(number, out),
        AttrKind::String(text) => out.extend_from_slice(text),
        AttrKind::Node(head, parts) => {
            let [open, between, close] = SPELLINGS.get(head)?;
            out.extend_from_slice(open.as_bytes());
            write_all(parts, between, out)?;
            out.extend_from_slice(close.as_bytes());
        }
        _ => return None,
    }
    Some(())
}

pub(super) fn write_all(terms: &[Attr], between: &str, out: &mut Vec<u8>) -> Option<()> {
    for (index, &term) in terms.iter().enumerate() {
        if index > 0 {
            out.extend_from_slice(between.as_bytes());
        }
        write(term, out)?;
    }
    Some(())
}
