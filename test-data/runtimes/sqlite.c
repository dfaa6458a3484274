// SQLite as one module, on a database in memory.
#include "sqlite3.c"

#include "job.h"

static int add_row(void *checksum, int count, char **fields, char **names) {
  for (int index = 0; index < count; index++)
    for (const char *letter = fields[index]; letter && *letter; letter++)
      *(unsigned *)checksum = *(unsigned *)checksum * 31 + *letter;
  return 0;
}

static long execute(const char *statements) {
  sqlite3 *database;
  unsigned checksum = 0;
  if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, statements, add_row, &checksum, 0)) {
    fprintf(stderr, "%s\n", sqlite3_errmsg(database));
    exit(1);
  }
  sqlite3_close(database);
  return checksum;
}

#define FILL                                                                             \
  "create table t(id integer primary key, kind, name, price);"                           \
  "with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000) "      \
  "insert into t select i, i * 7919 % 97, printf('item %x', i * 2654435761), i / 7.0 from n;"

int main(void) {
  time_job("index", execute, FILL "create index by_name on t(name); select name from t order by name limit 99;");
  time_job("groups", execute, FILL "select kind, count(*), avg(price), max(name) from t group by kind;");
  time_job("join", execute, FILL "select sum(a.price * b.kind) from t a join t b on b.kind = a.id where b.name like '%a%';");
}
