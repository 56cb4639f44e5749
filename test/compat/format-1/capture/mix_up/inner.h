#define INNER 100
