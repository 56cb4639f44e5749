/* What a kernel's accesses cost under an architecture's model. */
#pragma once

#include "report/page/page.h"
#include "result/access.h"

/* The totals in one line. Only what the kernel does is named. */
const char *access_words(struct page *page, const struct access_summary *access);

/* A table of the models, if there are several; and in detail each access, some with a picture. */
void add_accesses(struct page *page, const struct access_summary *access, size_t most_pictures);
