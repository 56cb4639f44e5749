#include "result/check.h"

#include "result/table.h"

static const struct member mismatch_members[] = {
    MEMBER(struct mismatch, index),
    MEMBER(struct mismatch, field),
    MEMBER(struct mismatch, expected),
    MEMBER(struct mismatch, found),
};
RECORD_SCHEMA(mismatch);

static bool is_there(const void *record)
{
    return !((const struct buffer_check *)record)->missing;
}

static const struct member buffer_check_members[] = {
    MEMBER(struct buffer_check, name),
    MEMBER(struct buffer_check, missing, OMITTED),
    MEMBER(struct buffer_check, values, OMITTED_UNLESS(is_there)),
    MEMBER(struct buffer_check, differing, OMITTED_UNLESS(is_there)),
    MEMBER(struct buffer_check, max_absolute, OMITTED_UNLESS(is_there)),
    MEMBER(struct buffer_check, max_relative, OMITTED_UNLESS(is_there)),
    MEMBER(struct buffer_check, max_ulps, OMITTED_UNLESS(is_there)),
    LIST_MEMBER(struct buffer_check, first, mismatch, OMITTED_UNLESS(is_there)),
    MEMBER(struct buffer_check, identical, OMITTED_UNLESS(is_there)),
};
RECORD_SCHEMA(buffer_check);

static const struct member check_members[] = {
    MEMBER(struct check, identical),
    MEMBER(struct check, matches),
    LIST_MEMBER(struct check, buffers, buffer_check, OMITTED),
};
RECORD_SCHEMA(check);

const struct buffer_check *check_first_wrong(const struct check *check)
{
    LIST_EACH (buffer, &check->buffers)
        if (buffer->missing || buffer->differing)
            return buffer;
    return NULL;
}
