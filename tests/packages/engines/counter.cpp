// A plugin for QEMU 7.2, which prints how many instructions the guest has run. Debian does not ship
// the plugins' header, so this declares the four calls that it needs.
#include <cinttypes>
#include <cstddef>
#include <cstdio>

using PluginId = std::uint64_t;
struct Block;

extern "C" {

void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*)(PluginId, Block*));
void qemu_plugin_register_vcpu_tb_exec_inline(Block*, int operation, void* total, std::uint64_t);
void qemu_plugin_register_atexit_cb(PluginId, void (*)(PluginId, void*), void*);
std::size_t qemu_plugin_tb_n_insns(const Block*);

int qemu_plugin_version = 1;

// The additions are not atomic, so only one of the guest's threads may be at work.
int qemu_plugin_install(PluginId id, const void* /*info*/, int /*argc*/, char** /*argv*/) {
  constexpr int kAdd = 0;
  static std::uint64_t total = 0;
  qemu_plugin_register_vcpu_tb_trans_cb(id, [](PluginId, Block* block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, kAdd, &total, qemu_plugin_tb_n_insns(block));
  });
  qemu_plugin_register_atexit_cb(
      id, [](PluginId, void*) { std::fprintf(stderr, "%" PRIu64 "\n", total); }, nullptr);
  return 0;
}
}
