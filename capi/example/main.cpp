// Adds ashfx to the engine in host.hpp, and draws the scene of tests/data/reference/stack.toml.
// Given a packed clip, it fires that over the scene.
#include <ashfx.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <stdexcept>

#include "host.hpp"

namespace {

using Renderer = std::unique_ptr<AshfxRenderer, decltype(&ashfx_renderer_destroy)>;
using Player = std::unique_ptr<AshfxPlayer, decltype(&ashfx_player_destroy)>;

void check(AshfxResult result) {
    if (result != ASHFX_RESULT_OK) throw std::runtime_error(ashfx_error_message());
}

VkResult allocate_memory(void *host, const AshfxMemoryRequest *request, AshfxMemoryBlock *block) {
    Memory memory;
    const VkResult result =
        static_cast<Host *>(host)->allocate(request->requirements, request->host_visible, memory);
    block->memory = memory.memory;
    block->mapped = memory.mapped;
    return result;
}

void free_memory(void *host, const AshfxMemoryBlock *block) {
    static_cast<Host *>(host)->free(block->memory);
}

Renderer create_renderer(Host &host) {
    AshfxRendererDesc desc;
    check(ashfx_renderer_desc_init(&desc, sizeof desc));
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    desc.instance = host.instance;
    desc.physical_device = host.physical_device;
    desc.device = host.device;
    desc.frames_in_flight = 1;
    desc.debug_utils = VK_TRUE;
    desc.allocate_memory = allocate_memory;
    desc.free_memory = free_memory;
    desc.memory_user_data = &host;
    AshfxRenderer *renderer;
    check(ashfx_renderer_create(&desc, &renderer));
    return {renderer, ashfx_renderer_destroy};
}

AshfxTargetId add_target(AshfxRenderer *fx, const Image &image) {
    AshfxTargetDesc desc;
    check(ashfx_target_desc_init(&desc, sizeof desc));
    desc.image = image.image;
    desc.format = image.format;
    desc.extent = image.extent;
    desc.usage = image.usage;
    AshfxTargetId target;
    check(ashfx_add_target(fx, &desc, &target));
    return target;
}

AshfxTextureId add_texture(AshfxRenderer *fx, const std::string &path) {
    const Picture picture = load_png(path);
    AshfxTextureDesc desc;
    check(ashfx_texture_desc_init(&desc, sizeof desc));
    desc.size = {picture.width, picture.height};
    desc.pixels = picture.rgba.data();
    desc.pixels_size = picture.rgba.size();
    AshfxTextureId texture;
    check(ashfx_add_texture(fx, &desc, &texture));
    return texture;
}

struct Textures {
    AshfxTextureId backdrop, ring, figure, noise, noise_rg;
};

void draw_sprite(AshfxRenderer *fx, AshfxTextureId texture, AshfxVec2 center, AshfxVec2 size) {
    AshfxSprite sprite;
    check(ashfx_sprite_init(&sprite, sizeof sprite));
    sprite.center = center;
    sprite.size = size;
    sprite.sprite = texture;
    check(ashfx_draw_sprite(fx, &sprite, nullptr));
}

void draw_shockwave(AshfxRenderer *fx, AshfxTextureId mask, AshfxVec2 center, float size, float strength) {
    AshfxShockwave shockwave;
    check(ashfx_shockwave_init(&shockwave, sizeof shockwave));
    shockwave.center = center;
    shockwave.size = {size, size};
    shockwave.strength = strength;
    shockwave.mask = mask;
    check(ashfx_draw_shockwave(fx, &shockwave, nullptr));
}

// Each effect sees all that came before it.
void draw_scene(AshfxRenderer *fx, const Textures &textures) {
    draw_sprite(fx, textures.backdrop, {160, 90}, {320, 180});
    draw_shockwave(fx, textures.ring, {130, 90}, 150, 0.9f);
    draw_sprite(fx, textures.figure, {180, 100}, {64, 96});
    draw_shockwave(fx, textures.ring, {190, 80}, 130, 0.8f);

    AshfxCloak cloak;
    check(ashfx_cloak_init(&cloak, sizeof cloak));
    cloak.center = {150, 100};
    cloak.size = {96, 144};
    cloak.has_threshold = VK_TRUE;
    cloak.threshold = 0.6f;
    cloak.edge_width = 0.06f;
    cloak.tint = {0.02f, 0.06f, 0.1f};
    cloak.noise_scale = 1;
    cloak.sprite = textures.figure;
    cloak.dissolve_noise = textures.noise;
    cloak.distortion_noise = textures.noise_rg;
    check(ashfx_draw_cloak(fx, &cloak, "hero"));

    draw_shockwave(fx, textures.ring, {280, 40}, 70, 0.6f);
}

Player create_player() {
    AshfxPlayer *player;
    check(ashfx_player_create(&player));
    return {player, ashfx_player_destroy};
}

// Once for each clip. It lasts as long as the renderer, unless it is unloaded.
const AshfxClip *load_clip(AshfxRenderer *fx, const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open " + path);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const AshfxClip *clip;
    check(ashfx_clip_load(fx, bytes.data(), bytes.size(), &clip));
    return clip;
}

// Whenever something is hit.
void fire_clip(AshfxPlayer *player, double now, const AshfxClip *clip, AshfxVec2 center) {
    AshfxPlace place;
    check(ashfx_place_init(&place, sizeof place));
    place.center = center;
    check(ashfx_player_fire_clip(player, now, clip, &place, nullptr));
}

Picture render(const std::string &folder, const char *clip_path, bool validate) {
    Host host(validate);
    const Image image =
        host.create_image(VK_FORMAT_R8G8B8A8_UNORM, {320, 180},
                          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);

    const Renderer renderer = create_renderer(host);
    AshfxRenderer *fx = renderer.get();
    const auto load = [&](const char *name) { return add_texture(fx, folder + "/" + name); };
    const Textures textures{load("backdrop.png"), load("ring.png"), load("figure.png"),
                            load("noise.png"), load("noise-rg.png")};
    AshfxView view;
    check(ashfx_view_init(&view, sizeof view));
    view.target = add_target(fx, image);

    const Player player = create_player();
    if (clip_path) fire_clip(player.get(), 0.5, load_clip(fx, clip_path), {220, 100});

    host.begin_commands();
    host.clear(image, {{0, 0, 0, 1}});
    check(ashfx_begin_frame(fx, &view, 0.75));
    draw_scene(fx, textures);
    check(ashfx_draw_player(fx, player.get(), "clips"));
    check(ashfx_record(fx, host.commands, ASHFX_STATE_COLOR_ATTACHMENT, ASHFX_STATE_TRANSFER_SRC));
    return host.finish(image);
}

} // namespace

int main(int argc, char **argv) {
    const bool validate = argc > 1 && std::string(argv[argc - 1]) == "--validate";
    if (validate) --argc;
    if (argc != 3 && argc != 4) {
        std::fputs("usage: ashfx-example tests/data/reference OUT.png [CLIP.ashfx] [--validate]\n",
                   stderr);
        return 2;
    }
    try {
        save_png(argv[2], render(argv[1], argc == 4 ? argv[3] : nullptr, validate));
    } catch (const std::exception &error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
    return Host::validation_messages == 0 ? 0 : 1;
}
