vim.filetype.add({ extension = { ll = "llvm", mir = "mir", mlir = "mlir" } })
vim.lsp.config("phiral", {
  cmd = { "phiral", "lsp", "--allow-unregistered-dialect" },
  filetypes = { "llvm", "mir", "mlir" },
})
vim.lsp.enable("phiral")
