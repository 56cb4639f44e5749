#include "rewrite/worker/ir/heading.h"

#include <string.h>

#include "base/embedded.h"

#define KEY "clroof-heading"
#define MARK "clroof " /* as in attributes.cl */

static const LLVMAttributeIndex self = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

const char *heading_prelude(const char *source)
{
    return g_regex_match_simple("\\b(amdgpu|arm|intel|qcom)_", source, G_REGEX_RAW, 0)
               ? embedded_text("variants/attributes.cl")
               : "";
}

const char *heading_of(LLVMValueRef function)
{
    LLVMAttributeRef heading = LLVMGetStringAttributeAtIndex(function, self, KEY, strlen(KEY));
    unsigned length;
    return heading ? LLVMGetStringAttributeValue(heading, &length) : "";
}

static void extend(LLVMValueRef function, const char *lines)
{
    g_autofree char *text = g_strconcat(heading_of(function), lines, NULL);
    LLVMAddAttributeAtIndex(function, self,
                            LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(function)), KEY,
                                                      strlen(KEY), text, (unsigned)strlen(text)));
}

static char *pragmas_of(const char *source)
{
    g_autoptr(GRegex) pragma =
        g_regex_new("OPENCL\\s+EXTENSION\\s+(cl_\\w+)\\s*:\\s*enable", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *lines = g_string_new(NULL);
    for (g_regex_match(pragma, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_expand_references(
            match, "#ifdef \\1\n#pragma OPENCL EXTENSION \\1 : enable\n#endif\n", NULL);
        if (!strstr(lines->str, text) && !strstr(embedded_text("variants/common.cl"), text))
            g_string_append(lines, text);
    }
    return g_string_free(lines, FALSE);
}

static LLVMValueRef member(LLVMValueRef annotation, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(annotation, index);
    while (LLVMIsAConstantExpr(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

static void take_annotation(LLVMValueRef annotation)
{
    size_t length;
    const char *text = LLVMGetAsString(LLVMGetInitializer(member(annotation, 1)), &length);
    if (!LLVMIsAFunction(member(annotation, 0)) || !g_str_has_prefix(text, MARK))
        return;
    g_autofree char *line = g_strdup_printf("__attribute__((%s))\n", text + strlen(MARK));
    extend(member(annotation, 0), line);
}

void headings_attach(LLVMModuleRef module, const char *source)
{
    g_autofree char *pragmas = pragmas_of(source);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f && *pragmas; f = LLVMGetNextFunction(f))
        if (!LLVMIsDeclaration(f))
            extend(f, pragmas);
    LLVMValueRef annotations = LLVMGetNamedGlobal(module, "llvm.global.annotations");
    if (!annotations)
        return;
    LLVMValueRef list = LLVMGetInitializer(annotations);
    for (int i = 0; i < LLVMGetNumOperands(list); i++)
        if (!LLVMIsNull(LLVMGetInitializer(member(LLVMGetOperand(list, (unsigned)i), 1))))
            take_annotation(LLVMGetOperand(list, (unsigned)i));
    LLVMDeleteGlobal(annotations);
}
