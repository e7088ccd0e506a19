#include "harness.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>
#include <stdexcept>

std::atomic<size_t> heap_allocations = 0;

#define COUNT_CALLS(Result, name, parameters, arguments)                                           \
    extern "C" Result __real_##name parameters;                                                    \
    extern "C" Result __wrap_##name parameters {                                                   \
        ++heap_allocations;                                                                        \
        return __real_##name arguments;                                                            \
    }
COUNT_CALLS(void *, malloc, (size_t size), (size))
COUNT_CALLS(void *, calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(void *, realloc, (void *old, size_t size), (old, size))
COUNT_CALLS(int, posix_memalign, (void **out, size_t alignment, size_t size), (out, alignment, size))

static auto &cases() {
    static std::map<std::string, void (*)(Stage &)> all;
    return all;
}

bool add_case(const char *name, void (*run)(Stage &)) { return cases().emplace(name, run).second; }

void check(bool holds, const std::string &what, const char *file, int line) {
    if (!holds) throw std::runtime_error(file + (":" + std::to_string(line)) + ": " + what);
}

void check_result(AshfxResult result, AshfxResult expected, const std::string &call,
                  const char *words, const char *file, int line) {
    const std::string message = result == ASHFX_RESULT_OK ? "" : ashfx_error_message();
    const bool names_call = message.find(call.substr(0, call.find('(')) + ": ") == 0;
    const bool explains = names_call && message.find(words) != std::string::npos;
    check(result == expected && (result == ASHFX_RESULT_OK || explains),
          call + " returned " + std::to_string(result) + " \"" + message + "\"", file, line);
}

Color pixel(const Picture &picture, size_t x, size_t y) {
    const uint8_t *at = &picture.rgba.at(4 * (y * picture.width + x));
    return {at[0], at[1], at[2], at[3]};
}

static int difference(const Picture &one, const Picture &other, size_t index) {
    int largest = 0;
    for (size_t i = 4 * index; i < 4 * index + 3; ++i) {
        largest = std::max(largest, std::abs(one.rgba.at(i) - other.rgba.at(i)));
    }
    return largest;
}

void check_reference(const Picture &picture, const std::string &scene) {
    const Picture expected = load_png(REFERENCE + scene + ".expected.png");
    const Picture backdrop = load_png(REFERENCE "backdrop.png");
    const bool is_strict = scene.find("manga") == 0 || scene.find("whirlpool") == 0;
    CHECK(picture.width == expected.width && picture.height == expected.height);
    double changed = 0, bad = 0;
    for (size_t i = 0; i < expected.rgba.size() / 4; ++i) {
        changed += difference(expected, backdrop, i) > 3;
        bad += difference(expected, picture, i) > (is_strict ? 3 : 16);
    }
    std::printf("     %s: %.2f%% bad\n", scene.c_str(), 100 * bad / changed);
    CHECK(bad / changed <= (is_strict ? 0.01 : 0.025));
}

Stage::Stage(Host &shared_host) : host(shared_host), view(make(ashfx_view_init)) {
    image = host.create_image(VK_FORMAT_R8G8B8A8_UNORM, {320, 180},
                              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const auto renderer = renderer_desc();
    OK(ashfx_renderer_create(&renderer, &fx));
    OK(ashfx_player_create(&player));
    sprite.emplace(fx, "sprite");
    const auto target = target_desc();
    OK(ashfx_add_target(fx, &target, &view.target));
    backdrop = texture("backdrop.png");
}

Stage::~Stage() {
    ashfx_player_destroy(player);
    ashfx_renderer_destroy(fx);
}

AshfxRendererDesc Stage::renderer_desc() {
    auto desc = make(ashfx_renderer_desc_init);
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    desc.instance = host.instance;
    desc.physical_device = host.physical_device;
    desc.device = host.device;
    desc.frames_in_flight = 2;
    desc.debug_utils = VK_TRUE;
    desc.enabled_features = &host.enabled_features;
    desc.log = [](void *stage, AshfxLogLevel level, const char *message) {
        static_cast<Stage *>(stage)->log.emplace_back(level, message);
    };
    desc.log_user_data = this;
    return desc;
}

AshfxTargetDesc Stage::target_desc() const {
    auto desc = make(ashfx_target_desc_init);
    desc.image = image.image;
    desc.format = image.format;
    desc.extent = image.extent;
    desc.usage = image.usage;
    return desc;
}

AshfxTextureId Stage::texture(const Picture &picture) {
    auto desc = make(ashfx_texture_desc_init);
    desc.size = {picture.width, picture.height};
    desc.pixels = picture.rgba.data();
    desc.pixels_size = picture.rgba.size();
    AshfxTextureId id;
    OK(ashfx_add_texture(fx, &desc, &id));
    return id;
}

AshfxTextureId Stage::texture(const char *reference_file) {
    return texture(load_png(REFERENCE + std::string(reference_file)));
}

AshfxTextureId Stage::plain_texture(Color color) {
    return texture(Picture{1, 1, {color.begin(), color.end()}});
}

AshfxCanvasId Stage::canvas(VkExtent2D size, VkFormat format) {
    auto desc = make(ashfx_canvas_desc_init);
    desc.size = size;
    desc.format = format;
    AshfxCanvasId id;
    OK(ashfx_add_canvas(fx, &desc, &id));
    return id;
}

AshfxMeshId Stage::quarter_mesh() {
    const AshfxVec3 positions[] = {{-1, -1, 0.5f}, {0, -1, 0.5f}, {-1, 0, 0.5f}, {0, 0, 0.5f}};
    const AshfxVec2 uvs[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    auto desc = make(ashfx_mesh_desc_init);
    desc.positions = positions;
    desc.uvs = uvs;
    desc.vertex_count = 4;
    desc.indices = indices;
    desc.index_count = 6;
    AshfxMeshId id;
    OK(ashfx_add_mesh(fx, &desc, &id));
    return id;
}

const std::string &Stage::spirv(const char *name) {
    static std::map<std::string, std::string> files;
    std::ifstream file(name + std::string(".spv"), std::ios::binary);
    CHECK(file.is_open());
    return files.emplace(name, std::string(std::istreambuf_iterator<char>(file), {})).first->second;
}

AshfxShaderDesc Stage::shader_desc(const char *fragment, uint32_t push_size) {
    auto desc = make(ashfx_shader_desc_init);
    desc.name = fragment;
    desc.fragment = spirv(fragment).data();
    desc.fragment_size = spirv(fragment).size();
    desc.push_size = push_size;
    return desc;
}

AshfxShaderId Stage::shader(const AshfxShaderDesc &desc) {
    AshfxShaderId id;
    OK(ashfx_add_shader(fx, &desc, &id));
    return id;
}

void Stage::begin(double time) {
    host.begin_commands();
    host.clear(image, {{0, 0, 0, 1}});
    OK(ashfx_begin_frame(fx, &view, time));
}

void Stage::begin_on_backdrop(double time) {
    begin(time);
    draw_sprite(backdrop, {160, 90}, {320, 180});
}

void Stage::draw_sprite(AshfxTextureId texture, AshfxVec2 center, AshfxVec2 size) {
    OK(ashfx_set_vec2(*sprite, "center", center.x, center.y));
    OK(ashfx_set_vec2(*sprite, "size", size.x, size.y));
    OK(ashfx_set_texture(*sprite, "sprite", texture));
    OK(ashfx_draw_instance(fx, *sprite, nullptr));
}

Picture Stage::finish() {
    OK(ashfx_record(fx, host.commands, ASHFX_STATE_COLOR_ATTACHMENT, ASHFX_STATE_TRANSFER_SRC));
    return host.finish(image);
}

AshfxStats Stage::stats() {
    AshfxStats value;
    OK(ashfx_get_stats(fx, &value, sizeof value));
    return value;
}

AshfxMemoryReport Stage::memory() {
    AshfxMemoryReport value;
    OK(ashfx_get_memory(fx, &value, sizeof value));
    return value;
}

TEST(validation_sees_a_planted_hazard) {
    const Buffer buffer = stage.host.create_buffer(4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    stage.host.begin_commands();
    vkCmdFillBuffer(stage.host.commands, buffer.buffer, 0, 4, 1);
    vkCmdFillBuffer(stage.host.commands, buffer.buffer, 0, 4, 2);
    CHECK(Host::validation_messages == 1);
    Host::validation_messages = 0;
}

int main() {
    int failures = 0;
    {
        Host host(true);
        for (const auto &[name, run] : cases()) {
            try {
                {
                    Stage stage(host);
                    run(stage);
                }
                CHECK(Host::validation_messages == 0);
                std::printf("ok   %s\n", name.c_str());
            } catch (const std::exception &error) {
                std::printf("FAIL %s\n     %s\n", name.c_str(), error.what());
                Host::validation_messages = 0;
                ++failures;
            }
        }
    }
    // Destroying the device reports what was leaked.
    return failures + Host::validation_messages != 0;
}
