//! [`Build`]: creating instructions through a [`Rewriter`].

use phiral_sdk::{Attr, Block, Field, Ir, Op, OpSpec, Rewriter, Symbol, Type, Value};
use smallvec::SmallVec;

use crate::{Constant, Flags, FloatPredicate, IntPredicate, IrExt, Opcode, TypeExt, keys, types};

macro_rules! binaries {
    ($($method:ident $opcode:ident)*) => {$(
        #[doc = concat!("`", stringify!($method), " lhs, rhs`, without flags.")]
        fn $method(&mut self, lhs: Value, rhs: Value) -> Value {
            self.binary(Opcode::$opcode, Flags::NONE, lhs, rhs)
        }
    )*};
}

macro_rules! casts {
    ($($method:ident $opcode:ident)*) => {$(
        #[doc = concat!("`", stringify!($method), " value to ty`, without flags.")]
        fn $method(&mut self, value: Value, ty: Type) -> Value {
            self.cast(Opcode::$opcode, Flags::NONE, value, ty)
        }
    )*};
}

fn prepend(first: Value, rest: &[Value]) -> SmallVec<[Value; 8]> {
    std::iter::once(first).chain(rest.iter().copied()).collect()
}

/// The address of the symbol that the first of `fields` names. They declare it if it is new.
fn declared(ir: &mut Ir, opcode: Opcode, fields: &[Field]) -> Value {
    let symbol = fields[0].value.as_symbol().expect("a summary starts with its symbol");
    ir.declare(Attr::record(opcode, fields));
    let space = match ir.symbol(symbol).and_then(|it| it.field(&keys::ADDRSPACE)?.as_int()) {
        Some(space) => space as u32,
        None if opcode == Opcode::Func => crate::DataLayout::of(ir).program_space(),
        None => 0,
    };
    Constant::global(types::ptr_in(space), symbol).value(ir)
}

/// Creates instructions. Each method creates what it names and folds nothing;
/// [`folded`](Self::folded) does that.
pub trait Build<'ir>: std::borrow::BorrowMut<Rewriter<'ir>> {
    /// Any instruction with one result.
    fn instruction(
        &mut self,
        opcode: Opcode,
        ty: Type,
        operands: &[Value],
        attrs: &[Field],
    ) -> Value {
        let results = [ty];
        let spec = OpSpec::new(opcode).operands(operands).results(&results).attrs(attrs);
        self.borrow_mut().create_value(spec)
    }

    /// What the op just created for `value` folds to, in which case it is erased; else `value`.
    fn folded(&mut self, value: Value) -> Value {
        let rw = self.borrow_mut();
        let Some(op) = rw.defining_op(value) else { return value };
        let Some(simpler) = rw.fold(op) else { return value };
        if rw.point() == phiral_sdk::InsertPoint::After(op) {
            let start = rw.block_of(op).map(phiral_sdk::InsertPoint::Start);
            let point = rw.previous_op(op).map(phiral_sdk::InsertPoint::After).or(start);
            rw.move_to(point.unwrap_or(rw.point()));
        }
        rw.replace(op, simpler);
        simpler
    }

    /// Arithmetic or logic on two operands.
    fn binary(&mut self, opcode: Opcode, flags: Flags, lhs: Value, rhs: Value) -> Value {
        let attrs: SmallVec<[Field; 8]> = flags.fields().collect();
        self.instruction(opcode, self.borrow().type_of(lhs), &[lhs, rhs], &attrs)
    }

    binaries! {
        add Add sub Sub mul Mul udiv UDiv sdiv SDiv urem URem srem SRem
        shl Shl lshr LShr ashr AShr and And or Or xor Xor
    }

    /// A conversion.
    fn cast(&mut self, opcode: Opcode, flags: Flags, value: Value, ty: Type) -> Value {
        let attrs: SmallVec<[Field; 8]> = flags.fields().collect();
        self.instruction(opcode, ty, &[value], &attrs)
    }

    casts! { trunc Trunc zext ZExt sext SExt bitcast BitCast ptrtoint PtrToInt inttoptr IntToPtr }

    /// An `icmp`.
    fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        let ty = self.borrow().type_of(lhs).with_scalar(types::i1());
        self.instruction(Opcode::ICmp, ty, &[lhs, rhs], &[Field::new(&keys::PREDICATE, predicate)])
    }

    /// An `fcmp`.
    fn fcmp(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        let ty = self.borrow().type_of(lhs).with_scalar(types::i1());
        self.instruction(Opcode::FCmp, ty, &[lhs, rhs], &[Field::new(&keys::PREDICATE, predicate)])
    }

    /// A `select`.
    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.borrow().type_of(if_true);
        self.instruction(Opcode::Select, ty, &[condition, if_true, if_false], &[])
    }

    /// A `freeze`.
    fn freeze(&mut self, value: Value) -> Value {
        self.instruction(Opcode::Freeze, self.borrow().type_of(value), &[value], &[])
    }

    /// A `phi`. More incomings may be added later.
    fn phi(&mut self, ty: Type, incomings: &[(Value, Block)]) -> Value {
        let (values, blocks): (Vec<Value>, Vec<Block>) = incomings.iter().copied().unzip();
        let results = [ty];
        let spec = OpSpec::new(Opcode::Phi).operands(&values).blocks(&blocks).results(&results);
        self.borrow_mut().create_value(spec)
    }

    /// An `alloca` of one `ty`, in address space 0.
    fn alloca(&mut self, ty: Type, align: u64) -> Value {
        let attrs = [Field::new(&keys::ELEMENT_TYPE, ty), Field::new(&keys::ALIGN, align as i64)];
        self.instruction(Opcode::Alloca, types::ptr(), &[], &attrs)
    }

    /// A plain `load`.
    fn load(&mut self, ty: Type, pointer: Value, align: u64) -> Value {
        self.instruction(Opcode::Load, ty, &[pointer], &[Field::new(&keys::ALIGN, align as i64)])
    }

    /// A plain `store`.
    fn store(&mut self, value: Value, pointer: Value, align: u64) -> Op {
        let (operands, attrs) = ([value, pointer], [Field::new(&keys::ALIGN, align as i64)]);
        self.borrow_mut().create(OpSpec::new(Opcode::Store).operands(&operands).attrs(&attrs))
    }

    /// A `getelementptr`, which gives a vector of pointers if any operand is a vector.
    fn gep(&mut self, flags: Flags, element_type: Type, base: Value, indices: &[Value]) -> Value {
        let (operands, rw) = (prepend(base, indices), self.borrow());
        let pointer = rw.type_of(base);
        let shape = operands.iter().map(|&value| rw.type_of(value)).find(|ty| ty.is_vector());
        let ty = shape.map_or(pointer, |shape| shape.with_scalar(pointer.scalar()));
        let mut attrs: SmallVec<[Field; 4]> = flags.fields().collect();
        attrs.push(Field::new(&keys::ELEMENT_TYPE, element_type));
        self.instruction(Opcode::GetElementPtr, ty, &operands, &attrs)
    }

    /// An `extractelement`.
    fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        let ty = self.borrow().type_of(vector).scalar();
        self.instruction(Opcode::ExtractElement, ty, &[vector, index], &[])
    }

    /// An `insertelement`.
    fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        let ty = self.borrow().type_of(vector);
        self.instruction(Opcode::InsertElement, ty, &[vector, element, index], &[])
    }

    /// A `shufflevector` of fixed vectors, with a mask as [`ShuffleOp::mask`](crate::ShuffleOp::mask)
    /// gives it.
    fn shuffle(&mut self, lhs: Value, rhs: Value, mask: &[Option<u32>]) -> Value {
        let lane = |index: &Option<u32>| match *index {
            Some(index) => Constant::int(types::i32(), index),
            None => Constant::poison(types::i32()),
        };
        let mask = Constant::vector(&mask.iter().map(lane).collect::<Vec<_>>());
        let ty = mask.ty.with_scalar(self.borrow().type_of(lhs).scalar());
        let mask = mask.value(self.borrow_mut());
        self.instruction(Opcode::ShuffleVector, ty, &[lhs, rhs, mask], &[])
    }

    /// The vector of type `ty` with `scalar` in each lane: a constant, or an `insertelement` and
    /// a `shufflevector`.
    fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        let rw = self.borrow_mut();
        if let Some(lane) = Constant::of(rw, scalar) {
            return Constant::splat(ty, lane).value(rw);
        }
        let (poison, index) = (rw.poison(ty), rw.zero(types::i64()));
        let mask = rw.zero(ty.with_scalar(types::i32()));
        let first = self.insert_element(poison, scalar, index);
        self.instruction(Opcode::ShuffleVector, ty, &[first, poison, mask], &[])
    }

    /// An `extractvalue` of one member. Panics if there is no such member.
    fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let rw = self.borrow();
        let ty = rw.type_of(aggregate).member(rw, index.into()).expect("the member exists");
        let indices = Field::new(&keys::INDICES, Attr::list(&[Attr::int(index.into())]));
        self.instruction(Opcode::ExtractValue, ty, &[aggregate], &[indices])
    }

    /// An `insertvalue` of one member.
    fn insert_value(&mut self, aggregate: Value, member: Value, index: u32) -> Value {
        let ty = self.borrow().type_of(aggregate);
        let indices = Field::new(&keys::INDICES, Attr::list(&[Attr::int(index.into())]));
        self.instruction(Opcode::InsertValue, ty, &[aggregate, member], &[indices])
    }

    /// A `call`, which has a result unless `function_type` returns `void`.
    fn call(&mut self, function_type: Type, callee: Value, arguments: &[Value]) -> Op {
        let result = function_type.signature().map(|signature| signature.result);
        let result = result.filter(|ty| !ty.is_void());
        let operands = prepend(callee, arguments);
        let attrs = [Field::new(&keys::FUNCTION_TYPE, function_type)];
        let spec = OpSpec::new(Opcode::Call).operands(&operands).results(result.as_slice());
        self.borrow_mut().create(spec.attrs(&attrs))
    }

    /// A call of the function `name`, which is declared as a `function_type` if the module lacks it.
    fn call_function(&mut self, name: &str, function_type: Type, arguments: &[Value]) -> Op {
        let (symbol, rw) = (Symbol::new(name), self.borrow_mut());
        let declaration = [
            Field::new(&keys::SYM_NAME, symbol),
            Field::new(&keys::FUNCTION_TYPE, function_type),
            Field::new(&keys::DECLARATION, Attr::unit()),
        ];
        let callee = declared(rw, Opcode::Func, &declaration);
        let call = self.call(function_type, callee, arguments);
        let rw = self.borrow_mut();
        if let Some(convention) = rw.symbol(symbol).and_then(|it| it.field(&keys::CC)) {
            rw.set_attr(call, &keys::CC, convention);
        }
        call
    }

    /// A call of the intrinsic with the full `name`, such as `llvm.umax.i32`, whose type follows
    /// from the arguments. [`types::mangle`] spells the suffixes.
    fn call_intrinsic(&mut self, name: &str, result: Type, arguments: &[Value]) -> Op {
        let params: SmallVec<[Type; 8]> =
            arguments.iter().map(|&value| self.borrow().type_of(value)).collect();
        self.call_function(name, types::function(result, &params, false), arguments)
    }

    /// The address of the global `name`. If the module lacks it, it is defined with `linkage`:
    /// `internal` for one in each file, `weak` for one in the program.
    fn global(&mut self, name: &str, linkage: &str, initial: Constant) -> Value {
        let mut fields = vec![Field::new(&keys::SYM_NAME, Symbol::new(name))];
        if linkage != "external" {
            fields.push(Field::new(&keys::LINKAGE, Attr::string(linkage)));
        }
        fields.push(Field::new(&keys::ELEMENT_TYPE, initial.ty));
        fields.push(Field::new(&keys::VALUE, initial));
        declared(self.borrow_mut(), Opcode::Global, &fields)
    }

    /// The address of the global `name`, which another file defines unless this one does.
    fn external_global(&mut self, name: &str, ty: Type) -> Value {
        let fields =
            [Field::new(&keys::SYM_NAME, Symbol::new(name)), Field::new(&keys::ELEMENT_TYPE, ty)];
        declared(self.borrow_mut(), Opcode::Global, &fields)
    }

    /// The address of a new constant that holds `text` and a zero byte.
    fn c_string(&mut self, text: impl AsRef<[u8]>) -> Value {
        let (bytes, rw) = ([text.as_ref(), &[0]].concat(), self.borrow_mut());
        let ty = types::array(bytes.len() as u64, types::i8());
        let fields = [
            Field::new(&keys::SYM_NAME, rw.fresh_symbol(Symbol::new(".str"))),
            Field::new(&keys::LINKAGE, Attr::string("private")),
            Field::new(&keys::UNNAMED_ADDR, Attr::string("unnamed_addr")),
            Field::new(&keys::CONSTANT, Attr::unit()),
            Field::new(&keys::ELEMENT_TYPE, ty),
            Field::new(&keys::VALUE, Constant::string(ty, &bytes)),
        ];
        declared(rw, Opcode::Global, &fields)
    }

    /// A `monotonic` `atomicrmw` such as `add`, which gives the old value.
    fn atomic_update(&mut self, operation: &str, pointer: Value, value: Value) -> Value {
        let attrs = [
            Field::new(&keys::OPERATION, Attr::string(operation)),
            Field::new(&keys::ORDERING, Attr::string("monotonic")),
        ];
        let ty = self.borrow().type_of(value);
        self.instruction(Opcode::AtomicRmw, ty, &[pointer, value], &attrs)
    }

    /// A `br` without a condition.
    fn br(&mut self, target: Block) -> Op {
        self.borrow_mut().create(OpSpec::new(Opcode::Br).blocks(&[target]))
    }

    /// A `br` with a condition.
    fn cond_br(&mut self, condition: Value, if_true: Block, if_false: Block) -> Op {
        let (operands, blocks) = ([condition], [if_true, if_false]);
        self.borrow_mut().create(OpSpec::new(Opcode::Br).operands(&operands).blocks(&blocks))
    }

    /// A `ret`.
    fn ret(&mut self, value: Option<Value>) -> Op {
        self.borrow_mut().create(OpSpec::new(Opcode::Ret).operands(value.as_slice()))
    }

    /// An `unreachable`.
    fn unreachable(&mut self) -> Op {
        self.borrow_mut().create(OpSpec::new(Opcode::Unreachable))
    }

    /// A `#dbg_value` record. The other arguments are [`Metadata`](crate::Metadata).
    fn dbg_value(&mut self, value: Value, variable: Attr, expression: Attr, location: Attr) -> Op {
        let attrs =
            [Field::new(&keys::VARIABLE, variable), Field::new(&keys::EXPRESSION, expression)];
        let rw = self.borrow_mut();
        let record = rw.create(OpSpec::new(Opcode::DbgValue).operands(&[value]).attrs(&attrs));
        rw.set_attr(record, &keys::DBG, location);
        record
    }
}

impl<'ir> Build<'ir> for Rewriter<'ir> {}
