// Lua as one module. Its interpreter dispatches by computed goto, and its errors use `longjmp`.
#define LUA_USE_LINUX
#define LUA_CORE
#define LUA_LIB
#define ltable_c
#define lvm_c
#include "lprefix.h"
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
#include "ldblib.c"
#include "liolib.c"
#include "lmathlib.c"
#include "loadlib.c"
#include "loslib.c"
#include "lstrlib.c"
#include "ltablib.c"
#include "lutf8lib.c"
#include "linit.c"

#include "job.h"

static long evaluate(const char *script) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  if (luaL_dostring(state, script)) {
    fprintf(stderr, "%s\n", lua_tostring(state, -1));
    exit(1);
  }
  long result = lua_tointeger(state, -1);
  lua_close(state);
  return result;
}

int main(void) {
  time_job("calls", evaluate, "local function f(n) return n < 2 and n or f(n - 1) + f(n - 2) end return f(24)");
  time_job("sieve", evaluate,
           "local struck, count = {}, 0 for i = 2, 100000 do if not struck[i] then count = count + 1 "
           "for j = 2 * i, 100000, i do struck[j] = true end end end return count");
  time_job("strings", evaluate,
           "local t = {} for i = 1, 5000 do t[i] = ('%d:%.2f'):format(i * 7919 % 10007, i / 3) end "
           "table.sort(t) return select(2, table.concat(t, ' '):gsub('%d+%.3', ''))");
  time_job("errors", evaluate,
           "local sum, next = 0, coroutine.wrap(function() for i = 1, 1e9 do coroutine.yield(i) end end) "
           "for i = 1, 10000 do sum = sum + select(2, pcall(error, next())) end return math.tointeger(sum)");
}
