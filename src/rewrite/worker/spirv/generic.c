/* A pointer is a chain of steps from some roots. If all of the roots are in one space, the chain is
 * built again in that space and its users take the twin; what is left of the old one is dead. */
#include "rewrite/worker/spirv/generic.h"

#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/lower.h"
#include "rewrite/worker/ir/normalise.h"

/* Sets of spaces are made of 1 << IR_GLOBAL and so on. IR_GENERIC stands for a root that came out
 * of memory or an integer. */
struct resolver {
    struct kernel *kernel;
    GHashTable *twins;
    bool mixed; /* such a root need not be global */
};

static unsigned own_space(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static bool is_generic(LLVMValueRef value)
{
    return is_pointer(LLVMTypeOf(value)) && own_space(value) == IR_GENERIC;
}

bool has_generic_pointers(const struct kernel *kernel)
{
    FOR_EACH_INSTRUCTION (value, kernel->function)
        for (int i = 0; i < operand_count(value); i++)
            if (is_generic(LLVMGetOperand(value, (unsigned)i)))
                return true;
    return false;
}

/* The pointer that a cast only gives another type, or NULL. */
static LLVMValueRef cast_source(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    LLVMValueRef source = operand_count(value) ? LLVMGetOperand(value, 0) : NULL;
    if (opcode == LLVMIntToPtr && opcode_of(source) == LLVMPtrToInt)
        return LLVMGetOperand(source, 0);
    bool casts = opcode == LLVMAddrSpaceCast || opcode == LLVMBitCast || opcode == LLVMFreeze;
    return casts && is_pointer(LLVMTypeOf(source)) ? source : NULL;
}

static bool is_step(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    return cast_source(value) || opcode == LLVMGetElementPtr || opcode == LLVMPHI ||
           opcode == LLVMSelect;
}

static unsigned root_spaces(LLVMValueRef pointer, GHashTable *seen)
{
    if (!is_pointer(LLVMTypeOf(pointer)) || LLVMIsUndef(pointer) ||
        LLVMIsAConstantPointerNull(pointer) || !g_hash_table_add(seen, pointer))
        return 0;
    if (!is_generic(pointer) || !is_step(pointer))
        return 1U << own_space(pointer);
    if (cast_source(pointer))
        return root_spaces(cast_source(pointer), seen);
    unsigned spaces = 0;
    for (int i = 0; i < operand_count(pointer); i++)
        spaces |= root_spaces(LLVMGetOperand(pointer, (unsigned)i), seen);
    return spaces;
}

static unsigned spaces_of(LLVMValueRef pointer)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return root_spaces(pointer, seen);
}

/* IR_GENERIC if there is no one space. */
static unsigned sole_space(const struct resolver *resolver, unsigned spaces)
{
    if (!spaces || (spaces & 1U << IR_GENERIC && !resolver->mixed))
        spaces = (spaces & ~(1U << IR_GENERIC)) | 1U << IR_GLOBAL;
    return spaces & (spaces - 1) ? IR_GENERIC : (unsigned)__builtin_ctz(spaces);
}

static LLVMValueRef twin_of(struct resolver *resolver, LLVMValueRef pointer, unsigned space);

static LLVMValueRef twin_phi(struct resolver *resolver, LLVMValueRef phi, LLVMTypeRef type)
{
    g_auto(LLVMBuilderRef) builder = builder_before(phi);
    LLVMValueRef twin = LLVMBuildPhi(builder, type, "");
    g_hash_table_insert(resolver->twins, phi, twin);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef incoming =
            twin_of(resolver, LLVMGetIncomingValue(phi, i), LLVMGetPointerAddressSpace(type));
        LLVMAddIncoming(twin, &incoming, &(LLVMBasicBlockRef){ LLVMGetIncomingBlock(phi, i) }, 1);
    }
    return twin;
}

/* The builder folds a constant expression, wherever it stands. */
static LLVMValueRef build_twin(struct resolver *resolver, LLVMValueRef pointer, LLVMTypeRef type)
{
    unsigned space = LLVMGetPointerAddressSpace(type), count = (unsigned)operand_count(pointer);
    g_auto(LLVMBuilderRef) builder = builder_before(
        LLVMIsAInstruction(pointer) ? pointer : first_instruction(resolver->kernel->function));
    LLVMValueRef *operands = allocate(resolver->kernel, count, sizeof(LLVMValueRef));
    for (unsigned i = 0; i < count; i++) {
        operands[i] = LLVMGetOperand(pointer, i);
        if (is_step(pointer) && is_generic(operands[i]))
            operands[i] = twin_of(resolver, operands[i], space);
    }
    switch (opcode_of(pointer)) {
    case LLVMGetElementPtr:
        return (LLVMIsInBounds(pointer) ? LLVMBuildInBoundsGEP2 : LLVMBuildGEP2)(
            builder, LLVMGetGEPSourceElementType(pointer), operands[0], operands + 1, count - 1,
            "");
    case LLVMSelect:
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMIntToPtr:
        return LLVMBuildIntToPtr(builder, operands[0], type, "");
    case LLVMLoad:
        return LLVMBuildLoad2(builder, type, operands[0], "");
    default:
        refuse(resolver->kernel, "a function that is not in the module returns a pointer");
        return LLVMGetUndef(type);
    }
}

static LLVMValueRef twin_of(struct resolver *resolver, LLVMValueRef pointer, unsigned space)
{
    LLVMTypeRef type = LLVMPointerTypeInContext(LLVMGetTypeContext(LLVMTypeOf(pointer)), space);
    if (LLVMIsUndef(pointer) || LLVMIsAConstantPointerNull(pointer))
        return LLVMConstNull(type);
    if (!is_generic(pointer))
        return pointer;
    if (cast_source(pointer))
        return twin_of(resolver, cast_source(pointer), space);
    /* A chain from null alone may meet others in any space. */
    LLVMValueRef twin = g_hash_table_lookup(resolver->twins, pointer);
    if (!twin || LLVMTypeOf(twin) != type) {
        twin = (LLVMIsAPHINode(pointer) ? twin_phi : build_twin)(resolver, pointer, type);
        g_hash_table_insert(resolver->twins, pointer, twin);
    }
    return twin;
}

/* The twin of a generic pointer that has one space; else the value itself. */
static LLVMValueRef resolved(struct resolver *resolver, LLVMValueRef value)
{
    unsigned space = is_generic(value) ? sole_space(resolver, spaces_of(value)) : IR_GENERIC;
    return space == IR_GENERIC ? value : twin_of(resolver, value, space);
}

/* A built-in for other types is another function. What follows its mangled name is never read. */
static void resolve_call(struct resolver *resolver, LLVMValueRef call)
{
    struct kernel *kernel = resolver->kernel;
    LLVMTypeRef old = LLVMGetCalledFunctionType(call);
    unsigned count = LLVMGetNumArgOperands(call), fixed = LLVMCountParamTypes(old);
    LLVMValueRef *arguments = allocate(kernel, count, sizeof(LLVMValueRef));
    LLVMTypeRef *types = allocate(kernel, count, sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = resolved(resolver, LLVMGetOperand(call, i));
        types[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), types, fixed, LLVMIsFunctionVarArg(old));
    if (type == old)
        return;
    const char *name = format(kernel, "%s.p0", name_of(LLVMGetCalledValue(call)));
    g_auto(LLVMBuilderRef) builder = builder_before(call);
    LLVMReplaceAllUsesWith(call, LLVMBuildCall2(builder, type,
                                                LLVMAddFunction(kernel->module, name, type),
                                                arguments, count, ""));
    LLVMInstructionEraseFromParent(call);
}

/* A cast to a named space, or to_global() and its kin, which give null for any other. */
static void resolve_cast(struct resolver *resolver, LLVMValueRef cast, LLVMValueRef source)
{
    LLVMValueRef twin = resolved(resolver, source);
    if (is_generic(twin))
        return;
    LLVMReplaceAllUsesWith(
        cast, LLVMTypeOf(twin) == LLVMTypeOf(cast) ? twin : LLVMConstNull(LLVMTypeOf(cast)));
    if (LLVMIsACallInst(cast))
        LLVMInstructionEraseFromParent(cast);
}

static void resolve_comparison(struct resolver *resolver, LLVMValueRef test)
{
    unsigned space = sole_space(resolver, spaces_of(LLVMGetOperand(test, 0)) |
                                              spaces_of(LLVMGetOperand(test, 1)));
    for (unsigned i = 0; space != IR_GENERIC && i < 2; i++)
        LLVMSetOperand(test, i, twin_of(resolver, LLVMGetOperand(test, i), space));
}

/* While pointers of several spaces come out of memory or integers, those that go in stay generic.
 */
static void resolve_user(struct resolver *resolver, LLVMValueRef user)
{
    LLVMOpcode opcode = opcode_of(user);
    const char *callee = opcode == LLVMCall ? callee_of(resolver->kernel, user) : "";
    bool named = is_pointer(LLVMTypeOf(user)) && !is_generic(user);
    if (named && (cast_source(user) || is_pointer_cast(callee)))
        resolve_cast(resolver, user,
                     opcode == LLVMCall ? LLVMGetOperand(user, 0) : cast_source(user));
    else if (is_hint(callee) && operand_count(user) &&
             is_generic(LLVMGetOperand(user, (unsigned)operand_count(user) - 1)))
        LLVMInstructionEraseFromParent(user);
    else if (opcode == LLVMCall)
        resolve_call(resolver, user);
    else if (opcode == LLVMICmp && is_generic(LLVMGetOperand(user, 0)))
        resolve_comparison(resolver, user);
    else if (opcode == LLVMLoad || opcode == LLVMStore || opcode == LLVMPtrToInt)
        for (int i = opcode != LLVMLoad && resolver->mixed; i < operand_count(user); i++)
            LLVMSetOperand(user, (unsigned)i,
                           resolved(resolver, LLVMGetOperand(user, (unsigned)i)));
}

static bool is_mixed(const struct kernel *kernel)
{
    unsigned going_in = 0;
    bool comes_out = false;
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        comes_out |= is_generic(value) && !is_step(value);
        if (LLVMIsAStoreInst(value) || LLVMIsAPtrToIntInst(value))
            going_in |= spaces_of(LLVMGetOperand(value, 0));
    }
    return comes_out && going_in & ~(1U << IR_GLOBAL | 1U << IR_GENERIC);
}

static void resolve_once(struct kernel *kernel)
{
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    struct resolver resolver = { kernel, twins, is_mixed(kernel) };
    FOR_EACH_INSTRUCTION (value, kernel->function)
        resolve_user(&resolver, value);
    run_passes(kernel, "function(adce)");
}

void resolve_generic_pointers(struct kernel *kernel)
{
    if (normalise_copies(kernel))
        inline_everything(kernel);
    /* The first round frees variables that were reached through casts, which may hold pointers, and
     * makes loads of its own. */
    for (int round = 0; round < 3 && (round == 0 || has_generic_pointers(kernel)); round++) {
        resolve_once(kernel);
        run_passes(kernel, "function(sroa,early-cse,instsimplify,adce)");
    }
}
