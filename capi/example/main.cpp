// Adds ashfx to the engine in host.hpp, and draws the scene of tests/data/reference/stack.toml.
// The backdrop goes inside the engine's own pass, and the effects that read each other after it.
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
using Instance = std::unique_ptr<AshfxInstance, decltype(&ashfx_instance_destroy)>;
using Plan = std::unique_ptr<AshfxPlan, decltype(&ashfx_plan_destroy)>;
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
    desc.enabled_features = &host.enabled_features;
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

Instance create_instance(AshfxRenderer *fx, const char *effect) {
    AshfxInstance *instance;
    check(ashfx_instance_create(fx, effect, &instance));
    return {instance, ashfx_instance_destroy};
}

// What is made once. An instance may be set and drawn many times in a frame.
struct Scene {
    AshfxTextureId backdrop, figure;
    Instance sprite, shockwave, cloak;
};

Scene load_scene(AshfxRenderer *fx, const std::string &folder) {
    const auto load = [&](const char *name) { return add_texture(fx, folder + "/" + name); };
    Scene scene{load("backdrop.png"), load("figure.png"), create_instance(fx, "sprite"),
                create_instance(fx, "shockwave"), create_instance(fx, "cloak")};
    check(ashfx_set_texture(scene.shockwave.get(), "mask", load("ring.png")));

    AshfxInstance *cloak = scene.cloak.get();
    check(ashfx_set_vec2(cloak, "center", 150, 100));
    check(ashfx_set_vec2(cloak, "size", 96, 144));
    check(ashfx_set_number(cloak, "threshold", 0.6));
    check(ashfx_set_number(cloak, "edge_width", 0.06));
    check(ashfx_set_vec3(cloak, "tint", 0.02, 0.06, 0.1));
    check(ashfx_set_number(cloak, "noise_scale", 1));
    check(ashfx_set_texture(cloak, "sprite", scene.figure));
    check(ashfx_set_texture(cloak, "dissolve_noise", load("noise.png")));
    check(ashfx_set_texture(cloak, "distortion_noise", load("noise-rg.png")));
    return scene;
}

void draw_sprite(AshfxRenderer *fx, AshfxInstance *sprite, AshfxTextureId texture, AshfxVec2 center,
                 AshfxVec2 size) {
    check(ashfx_set_vec2(sprite, "center", center.x, center.y));
    check(ashfx_set_vec2(sprite, "size", size.x, size.y));
    check(ashfx_set_texture(sprite, "sprite", texture));
    check(ashfx_draw_instance(fx, sprite, nullptr));
}

void draw_shockwave(AshfxRenderer *fx, AshfxInstance *shockwave, AshfxVec2 center, double size,
                    double strength) {
    check(ashfx_set_vec2(shockwave, "center", center.x, center.y));
    check(ashfx_set_vec2(shockwave, "size", size, size));
    check(ashfx_set_number(shockwave, "strength", strength));
    check(ashfx_draw_instance(fx, shockwave, nullptr));
}

// Each effect sees all that came before it.
void draw_scene(AshfxRenderer *fx, const Scene &scene) {
    draw_shockwave(fx, scene.shockwave.get(), {130, 90}, 150, 0.9);
    draw_sprite(fx, scene.sprite.get(), scene.figure, {180, 100}, {64, 96});
    draw_shockwave(fx, scene.shockwave.get(), {190, 80}, 130, 0.8);
    check(ashfx_draw_instance(fx, scene.cloak.get(), "hero"));
    draw_shockwave(fx, scene.shockwave.get(), {280, 40}, 70, 0.6);
}

// Begins the frame with the engine's own pass, which clears `image`, and draws the backdrop inside it.
void draw_inside_pass(AshfxRenderer *fx, const Scene &scene, Host &host, const Image &image,
                      AshfxView view, double time) {
    AshfxHostPass own_pass;
    check(ashfx_host_pass_init(&own_pass, sizeof own_pass));
    own_pass.color_formats = &image.format;
    own_pass.color_count = 1;
    view.inside = &own_pass;
    check(ashfx_begin_frame(fx, &view, time));
    draw_sprite(fx, scene.sprite.get(), scene.backdrop, {160, 90}, {320, 180});

    // The exit state is the one in which the engine's pass takes the image.
    AshfxPlan *finished;
    check(ashfx_finish(fx, ASHFX_STATE_UNDEFINED, ASHFX_STATE_COLOR_ATTACHMENT, &finished));
    const Plan plan(finished, ashfx_plan_destroy);
    check(ashfx_bind_plan(fx, plan.get(), nullptr, 0));

    uint32_t images, passes;
    check(ashfx_plan_get_counts(plan.get(), &images, &passes));
    for (uint32_t index = 0; index < passes; ++index) {
        AshfxPlanPass pass;
        check(ashfx_plan_get_pass(plan.get(), index, &pass, sizeof pass));
        if (pass.kind == ASHFX_PASS_KIND_HOST) {
            host.begin_pass({image}, VkClearColorValue{{0, 0, 0, 1}});
            check(ashfx_plan_record_contents(plan.get(), index, host.commands));
            host.end_pass();
        } else {
            // Uploads, canvas steps, a copy and barriers, none of which can be inside a pass.
            check(ashfx_plan_record_pass(plan.get(), index, host.commands, ASHFX_BARRIERS_LIBRARY));
        }
    }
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

// At load time, so that the clip's first frames build no pipeline. A loading screen would build a
// few in each of its frames, or leave that to another thread.
void warm_up_clip(AshfxRenderer *fx, const AshfxView &view, const AshfxClip *clip) {
    AshfxWarmUpDesc desc;
    check(ashfx_warm_up_desc_init(&desc, sizeof desc));
    desc.clips = &clip;
    desc.clip_count = 1;
    AshfxWarmUp *warm_up;
    check(ashfx_warm_up_create(fx, &view, &desc, &warm_up));
    const AshfxResult built = ashfx_warm_up_build(warm_up, UINT32_MAX, nullptr);
    ashfx_warm_up_destroy(warm_up);
    check(built);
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
    const Scene scene = load_scene(fx, folder);
    AshfxView view;
    check(ashfx_view_init(&view, sizeof view));
    view.target = add_target(fx, image);

    const Player player = create_player();
    if (clip_path) {
        const AshfxClip *clip = load_clip(fx, clip_path);
        warm_up_clip(fx, view, clip);
        fire_clip(player.get(), 0.5, clip, {220, 100});
    }

    host.begin_commands();
    draw_inside_pass(fx, scene, host, image, view, 0.75);
    check(ashfx_continue_frame(fx, &view));
    draw_scene(fx, scene);
    check(ashfx_draw_player(fx, player.get(), "clips"));
    check(ashfx_record(fx, host.commands, ASHFX_STATE_COLOR_ATTACHMENT, ASHFX_STATE_TRANSFER_SRC));
    return host.finish(image);
}

} // namespace

int main(int argc, char **argv) {
    const bool validate = argc > 1 && std::string(argv[argc - 1]) == "--validate";
    if (validate) --argc;
    if (argc != 3 && argc != 4) {
        std::fputs("usage: ashfx-example PICTURES_FOLDER OUT.png [CLIP.ashfx] [--validate]\n",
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
