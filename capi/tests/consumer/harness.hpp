// Test cases, assertions, and a renderer on the example's host. Each case gets a fresh one, and
// fails on any validation message.
#pragma once

#include <ashfx.h>

#include <array>
#include <atomic>
#include <optional>
#include <string>

#include "host.hpp"

struct Stage;
bool add_case(const char *name, void (*run)(Stage &));
void check(bool holds, const std::string &what, const char *file, int line);
void check_result(AshfxResult result, AshfxResult expected, const std::string &call,
                  const char *words, const char *file, int line);

#define TEST(name)                                                                                 \
    static void name(Stage &);                                                                     \
    static const bool name##_is_added = add_case(#name, name);                                     \
    static void name(Stage &stage)
#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define OK(call) check_result(call, ASHFX_RESULT_OK, #call, "", __FILE__, __LINE__)
// The call returns that code, with a message that starts with its name and holds `words`.
#define FAILS(call, code, words)                                                                   \
    check_result(call, ASHFX_RESULT_##code, #call, words, __FILE__, __LINE__)

template <class Struct> Struct make(AshfxResult (*init)(Struct *, size_t)) {
    Struct value;
    OK(init(&value, sizeof value));
    return value;
}

using Color = std::array<int, 4>;
constexpr Color BLACK{0, 0, 0, 255}, RED{255, 0, 0, 255}, GREEN{0, 255, 0, 255};
Color pixel(const Picture &picture, size_t x, size_t y);

// The rule of tests/data/reference/README.md.
void check_reference(const Picture &picture, const std::string &scene);

// ../installed/ packs tests/data/clips/blast.toml for these.
std::string blast_bytes();
const AshfxClip *load_blast(Stage &stage);

constexpr float IDENTITY[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// Calls of malloc and its kin from the statically linked library.
extern std::atomic<size_t> heap_allocations;

// Owns an instance, and converts to its pointer.
class Instance {
  public:
    Instance(AshfxRenderer *fx, const char *effect) {
        OK(ashfx_instance_create(fx, effect, &instance));
    }
    Instance(const Instance &) = delete;
    Instance &operator=(const Instance &) = delete;
    ~Instance() { ashfx_instance_destroy(instance); }
    operator AshfxInstance *() const { return instance; }

  private:
    AshfxInstance *instance;
};

struct Stage {
    explicit Stage(Host &shared_host);
    ~Stage();

    AshfxRendererDesc renderer_desc();
    AshfxTargetDesc target_desc() const;
    AshfxTextureId texture(const Picture &picture);
    AshfxTextureId texture(const char *reference_file);
    AshfxTextureId plain_texture(Color color);
    AshfxCanvasId canvas(VkExtent2D size, VkFormat format = VK_FORMAT_UNDEFINED);
    // The top left quarter of clip space, at depth 0.5.
    AshfxMeshId quarter_mesh();
    // `spirv` keeps the bytes.
    AshfxShaderDesc shader_desc(const char *fragment, uint32_t push_size);
    AshfxShaderId shader(const AshfxShaderDesc &desc);
    const std::string &spirv(const char *name);

    // Begins a frame on black, or on the reference scenes' backdrop.
    void begin(double time = 0);
    void begin_on_backdrop(double time);
    void draw_sprite(AshfxTextureId texture, AshfxVec2 center, AshfxVec2 size);
    Picture finish();
    AshfxStats stats();
    AshfxMemoryReport memory();

    Host &host;
    Image image;
    AshfxRenderer *fx = nullptr;
    AshfxPlayer *player = nullptr;
    std::optional<Instance> sprite;
    AshfxView view;
    AshfxTextureId backdrop;
    std::vector<std::pair<AshfxLogLevel, std::string>> log;
};
