// SQLite in memory: a parser, a planner, a virtual machine and B-trees.
#define SQLITE_API static
#define SQLITE_OMIT_LOAD_EXTENSION
#define SQLITE_THREADSAFE 0
#include "sqlite3.c"
#include "measure.h"

static sqlite3 *database;

static int add_row(void *sum, int count, char **values, char **names) {
  for (int column = 0; column < count; column++)
    for (const char *letter = values[column]; letter && *letter; letter++) *(unsigned *)sum = *(unsigned *)sum * 31 + *letter;
  return 0;
}

static long query(const char *text) {
  unsigned sum = 0;
  return sqlite3_exec(database, text, add_row, &sum, 0) ? -1L : sum;
}

static long insert(void) {
  return query("drop table if exists item; create table item(id integer primary key, kind, name);"
               "with recursive n(i) as (select 1 union all select i + 1 from n where i < 8000) "
               "insert into item select i, i * 7919 % 101, 'item ' || (i * 31 % 4999) from n;"
               "create index by_name on item(name); select count(*) from item");
}

static long group(void) { return query("select kind, count(*), max(name), avg(id) from item group by kind order by 3, 1"); }
static long join(void) { return query("select count(*), sum(a.kind * b.kind) from item a join item b on a.name = b.name"); }
static long match(void) { return query("select count(*) from item where upper(name) like '%M 1%3%' or name glob '*7[0-4]'"); }

static long prepare(void) {
  long sum = 0;
  for (int round = 0; round < 200; round++) sum += query("select name from item where id in (select max(id) from item) and kind >= 0");
  return sum;
}

int main(void) {
  sqlite3_open(":memory:", &database);
  MEASURE(insert), MEASURE(group), MEASURE(join), MEASURE(match), MEASURE(prepare);
}
