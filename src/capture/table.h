/* A map from nonzero keys to pointers. The layer links nothing but the C library, so it has its
 * own. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Starts as { 0 }; free `slots` at the end. */
struct table {
    struct slot {
        uint64_t key;
        void *value;
    } * slots;
    size_t count, capacity;
};

static inline size_t table_home(const struct table *table, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> 32) & (table->capacity - 1);
}

/* The slot that holds `key`, or the empty one where it belongs. */
static inline struct slot *table_slot(const struct table *table, uint64_t key)
{
    size_t i = table_home(table, key);
    while (table->slots[i].key && table->slots[i].key != key)
        i = (i + 1) & (table->capacity - 1);
    return &table->slots[i];
}

static inline void *table_get(const struct table *table, uint64_t key)
{
    return table->capacity ? table_slot(table, key)->value : NULL;
}

static inline bool table_put(struct table *table, uint64_t key, void *value)
{
    if (table->count * 2 >= table->capacity) {
        struct table grown = { NULL, table->count, table->capacity ? table->capacity * 2 : 64 };
        grown.slots = calloc(grown.capacity, sizeof *grown.slots);
        if (!grown.slots)
            return false;
        for (size_t i = 0; i < table->capacity; i++)
            if (table->slots[i].key)
                *table_slot(&grown, table->slots[i].key) = table->slots[i];
        free(table->slots);
        *table = grown;
    }
    struct slot *slot = table_slot(table, key);
    table->count += !slot->key;
    *slot = (struct slot){ key, value };
    return true;
}

/* Removes `key`, and returns what it stood for. */
static inline void *table_take(struct table *table, uint64_t key)
{
    void *value = table_get(table, key);
    if (!value)
        return NULL;
    size_t i = (size_t)(table_slot(table, key) - table->slots);
    table->slots[i] = (struct slot){ 0 };
    table->count--;
    /* Later keys of the same run may have been placed past the new hole. */
    while (table->slots[i = (i + 1) & (table->capacity - 1)].key) {
        struct slot moved = table->slots[i];
        table->slots[i] = (struct slot){ 0 };
        *table_slot(table, moved.key) = moved;
    }
    return value;
}
