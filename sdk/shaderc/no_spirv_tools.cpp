// What shaderc asks of SPIRV-Tools. It calls none of this to compile GLSL with no optimization.
#include "libshaderc_util/spirv_tools_wrapper.h"

namespace {
bool refuse(std::string* error) {
    *error = "this build has no SPIRV-Tools";
    return false;
}
}  // namespace

namespace shaderc_util {
bool SpirvToolsAssemble(Compiler::TargetEnv, Compiler::TargetEnvVersion, const string_piece, spv_binary*,
                        std::string* error) {
    return refuse(error);
}

bool SpirvToolsDisassemble(Compiler::TargetEnv, Compiler::TargetEnvVersion, const std::vector<uint32_t>&,
                           std::string* error) {
    return refuse(error);
}

bool SpirvToolsOptimize(Compiler::TargetEnv, Compiler::TargetEnvVersion, const std::vector<PassId>&,
                        spvtools::OptimizerOptions&, std::vector<uint32_t>*, std::string* error) {
    return refuse(error);
}
}  // namespace shaderc_util

void spvBinaryDestroy(spv_binary) {}
spv_optimizer_options spvOptimizerOptionsCreate() { return nullptr; }
void spvOptimizerOptionsDestroy(spv_optimizer_options) {}
void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options, bool) {}
