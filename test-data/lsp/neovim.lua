-- Drives `chrec lsp` from a real editor:
--   CHREC=path/to/chrec nvim --headless --clean test-data/lsp/sample.ll -S test-data/lsp/neovim.lua
-- It writes no file, and ends with status 1 if anything is wrong.

local function wait_for(what, is_so)
  assert(vim.wait(20000, is_so, 10), "waited in vain for " .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, "there is no " .. pattern)
end

local function ask(method, parameters)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, parameters, 20000))
  return assert(answer.result, vim.inspect(answer))
end

local function here()
  return vim.lsp.util.make_position_params(0, "utf-16")
end

local function test()
  vim.bo.readonly = false
  local client = vim.lsp.start_client({ cmd = { vim.env.CHREC, "lsp" }, name = "chrec" })
  vim.lsp.buf_attach_client(0, client)
  wait_for("the server", function()
    local started = vim.lsp.get_client_by_id(client)
    return started and started.initialized
  end)

  -- The line has an emoji before the error.
  go_to([[\[ %n\zsext, %loop]])
  vim.cmd("normal! iö")
  wait_for("an error", function() return #vim.diagnostic.get(0) > 0 end)
  vim.cmd("normal! x")
  wait_for("no error", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd("normal! ia")
  wait_for("an error", function() return #vim.diagnostic.get(0) > 0 end)
  local fault = vim.diagnostic.get(0)[1]
  assert(vim.api.nvim_get_current_line():sub(fault.col + 1, fault.end_col) == "%naext", vim.inspect(fault))
  vim.cmd("normal! x")
  wait_for("no error", function() return #vim.diagnostic.get(0) == 0 end)

  go_to([[\*/ \zs%i]])
  assert(ask("textDocument/hover", here()).contents.value:find("{0,+,1}<%loop>", 1, true))
  local everything = { start = { line = 0, character = 0 }, ["end"] = { line = 999, character = 0 } }
  local hints = ask("textDocument/inlayHint", { textDocument = here().textDocument, range = everything })
  assert(hints[1].label == "100 trips", vim.inspect(hints))

  vim.lsp.buf.rename("index")
  wait_for("the rename", function() return text():find("@scale(i32   %index)", 1, true) end)
  assert(text():find("; the %i in a comment stays", 1, true) and text():find("😀 */ %index =", 1, true))

  go_to([[call i32 \zs@scale]])
  vim.lsp.buf.definition()
  wait_for("the jump", function() return vim.api.nvim_get_current_line():find("^define linkonce_odr") end)
  assert(#ask("textDocument/documentSymbol", here()) == 7)
end

local worked, message = pcall(test)
io.stdout:write(worked and "Neovim is served\n" or message .. "\n")
vim.cmd(worked and "qall!" or "cquit")
