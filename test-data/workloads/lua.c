// Lua 5.4: an interpreter with computed goto, a collector, and errors by `longjmp`.
#define LUA_USE_POSIX
#define LUA_CORE
#define LUA_LIB
#define ltable_c
#define lvm_c
#include "lprefix.h"
#include "luaconf.h"
#undef LUAI_FUNC
#undef LUAI_DDEC
#undef LUAI_DDEF
#define LUAI_FUNC static
#define LUAI_DDEC(declaration)
#define LUAI_DDEF static
#include "lzio.c"
#include "lctype.c"
#include "lopcodes.c"
#include "lmem.c"
#include "lundump.c"
#include "ldump.c"
#include "lstate.c"
#include "lgc.c"
#include "llex.c"
#include "lcode.c"
#include "lparser.c"
#include "ldebug.c"
#include "lfunc.c"
#include "lobject.c"
#include "ltm.c"
#include "lstring.c"
#include "ltable.c"
#include "ldo.c"
#include "lvm.c"
#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcorolib.c"
#include "lmathlib.c"
#include "lstrlib.c"
#include "ltablib.c"
#include "measure.h"

static long evaluate(const char *script) {
  lua_State *state = luaL_newstate();
  luaL_requiref(state, "_G", luaopen_base, 1);
  luaL_requiref(state, "coroutine", luaopen_coroutine, 1);
  luaL_requiref(state, "math", luaopen_math, 1);
  luaL_requiref(state, "string", luaopen_string, 1);
  luaL_requiref(state, "table", luaopen_table, 1);
  long result = luaL_dostring(state, script) ? -1 : lua_tointeger(state, -1);
  lua_close(state);
  return result;
}

static long recursion(void) { return evaluate("local function f(n) return n < 2 and n or f(n - 1) + f(n - 2) end return f(24)"); }

static long sieve(void) {
  return evaluate("local crossed, count = {}, 0 for i = 2, 60000 do if not crossed[i] then count = count + 1 "
                  "for j = i * i, 60000, i do crossed[j] = true end end end return count");
}

static long strings(void) {
  return evaluate("local parts = {} for i = 1, 5000 do parts[i] = string.format('%d:%x', i, i * 77) end "
                  "local text, count = table.concat(parts, ' '):gsub('%d+:(%x)', '%1') return #text:upper() + count");
}

static long sorting(void) {
  return evaluate("local t = {} for i = 1, 8000 do t[i] = {key = i * 7919 % 10007} end "
                  "table.sort(t, function(a, b) return a.key < b.key end) return t[4000].key");
}

static long control(void) {
  return evaluate("local sum = 0 for n in coroutine.wrap(function() for i = 1, 10000 do coroutine.yield(i) end end) do "
                  "local _, thrown = pcall(error, n) sum = sum + thrown end return sum");
}

int main(void) { MEASURE(recursion), MEASURE(sieve), MEASURE(strings), MEASURE(sorting), MEASURE(control); }
