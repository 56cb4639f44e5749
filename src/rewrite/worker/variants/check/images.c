#include "rewrite/worker/variants/check/images.h"

#include <string.h>

#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/variants/check/taint.h"

static bool is_unclamped(struct emitter *e, LLVMValueRef sampler)
{
    enum { NORMALIZED_OR_ADDRESSED = 0xf };
    const struct node *node = node_of(e->kernel, sampler);
    if (!node || !node->opaque)
        return false;
    if (node->block < 0)
        return get_flag(writer_of(e)->request, format(e->kernel, "unclamped.%d", node->id));
    return !(LLVMConstIntGetZExtValue(LLVMGetOperand(sampler, 0)) & NORMALIZED_OR_ADDRESSED);
}

/* The three coordinates of the pixel, with commas. */
static const char *pixel_at(struct emitter *e, LLVMValueRef coordinates, unsigned axes)
{
    const char *list = "";
    for (unsigned i = 0; i < 3; i++) {
        const char *along = i < axes ? lane_name(e, coordinates, i) : "0";
        if (i < axes && is_floating(LLVMTypeOf(coordinates)))
            along = format(e->kernel, "convert_int_sat_rtn(%s)", along);
        list = format(e->kernel, "%s%s, ", list, along);
    }
    return list;
}

static const char *digest_of(struct emitter *e, LLVMValueRef colour)
{
    LLVMTypeRef type = LLVMTypeOf(colour);
    const char *digest = "0";
    for (unsigned i = 0; i < lanes_of(type); i++)
        digest = format(e->kernel, "clroof_digest(%s, as_%s(%s))", digest,
                        integer_name(e, bits_of(type), 1, false), lane_name(e, colour, i));
    return format(e->kernel, "(uint)(%s >> 32)", digest);
}

bool check_image(struct emitter *e, const struct node *node)
{
    struct kernel *k = e->kernel;
    const struct ir_site *site = node->site >= 0 ? &k->sites[node->site] : NULL;
    if (!site || !site->facts.by_pixel)
        return false;
    bool sampled = text_equal(param_type_of(k, node->value, 1).scalar, "ocl_sampler");
    LLVMValueRef coordinates = LLVMGetOperand(node->value, sampled ? 2 : 1);
    require_set(e, node, coordinates, "CHECK_UNSET_ADDRESS");
    if (site->stored)
        require_set(e, node, site->stored, "CHECK_UNSET_OUTPUT");
    set_taint(e, node, NULL);
    if (sampled && !is_unclamped(e, LLVMGetOperand(node->value, 1))) {
        emit_instruction(e, node);
        return true;
    }
    /* A sampler always brings an array's layer into range. */
    const char *type = param_type_of(k, node->value, 0).scalar;
    unsigned axes = MIN(lanes_of(LLVMTypeOf(coordinates)), 3) - (sampled && strstr(type, "array"));
    struct check_shape shape = { site->stored ? CHECK_WRITE : CHECK_READ, 4, 4, 1 };
    emit_line(e, "if (clroof_pixel(c, %d, clroof_object(%d), %s%s))",
              add_access(e, node, site->pointer, shape), site->facts.object,
              pixel_at(e, coordinates, axes), site->stored ? digest_of(e, site->stored) : "0");
    emit_instruction(e, node);
    if (has_value(node))
        emit_line(e, "else v%d = %s;", node->id, zero_of(e, LLVMTypeOf(node->value)));
    return true;
}
