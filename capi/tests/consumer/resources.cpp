// The host's own images, buffers and allocator.
#include <cstring>
#include <set>

#include "harness.hpp"

TEST(a_texture_can_be_the_hosts_view) {
    const Image image =
        stage.host.create_image(VK_FORMAT_R8G8B8A8_UNORM, {320, 180},
                                stage.image.usage | VK_IMAGE_USAGE_SAMPLED_BIT);
    auto target = stage.target_desc();
    target.image = image.image;
    target.usage = image.usage;
    auto view = make(ashfx_view_init);
    OK(ashfx_add_target(stage.fx, &target, &view.target));
    auto desc = make(ashfx_texture_desc_init);
    desc.view = image.view;
    desc.format = image.format;
    AshfxTextureId texture;
    OK(ashfx_add_texture(stage.fx, &desc, &texture));

    stage.host.begin_commands();
    stage.host.clear(stage.image, {{0, 0, 0, 1}});
    stage.host.clear(image, {{0, 1, 0, 1}});
    OK(ashfx_begin_frame(stage.fx, &view, 0));
    OK(ashfx_record(stage.fx, stage.host.commands, ASHFX_STATE_COLOR_ATTACHMENT,
                    ASHFX_STATE_SHADER_READ));
    OK(ashfx_continue_frame(stage.fx, &stage.view));
    stage.draw_sprite(texture, {10, 10}, {8, 8});
    CHECK(pixel(stage.finish(), 10, 10) == GREEN);
}

TEST(the_picture_can_come_from_a_source) {
    const Image image =
        stage.host.create_image(VK_FORMAT_R8G8B8A8_UNORM, {320, 180},
                                stage.image.usage | VK_IMAGE_USAGE_SAMPLED_BIT);
    auto source = stage.target_desc();
    source.image = image.image;
    source.usage = image.usage;
    OK(ashfx_add_target(stage.fx, &source, &stage.view.source));
    stage.view.source_entry = ASHFX_STATE_COLOR_ATTACHMENT;
    stage.view.source_exit = ASHFX_STATE_SHADER_READ;

    auto twice = stage.view;
    twice.screen_copy = twice.source;
    twice.screen_copy_entry = twice.screen_copy_exit = ASHFX_STATE_SHADER_READ;
    FAILS(ashfx_prepare(stage.fx, &twice), INVALID_VALUE, "screen copy");

    stage.host.begin_commands();
    stage.host.clear(stage.image, {{0, 0, 0, 1}});
    stage.host.clear(image, {{0, 1, 0, 1}});
    OK(ashfx_begin_frame(stage.fx, &stage.view, 0));
    CHECK(pixel(stage.finish(), 10, 10) == GREEN);
}

static void make_intact_red_mesh(Stage &stage, AshfxInstance *cloak, AshfxMeshId mesh) {
    OK(ashfx_instance_set_mesh(cloak, mesh, IDENTITY));
    OK(ashfx_set_number(cloak, "progress", 0));
    OK(ashfx_set_texture(cloak, "sprite", stage.plain_texture(RED)));
    stage.view.camera = IDENTITY;
}

TEST(a_mesh_can_be_in_the_hosts_buffer) {
    const struct {
        uint16_t indices[4] = {9, 0, 1, 2};
        float vertices[3][5] = {{0, 0, -1, -1, 0.5f}, {1, 0, 1, -1, 0.5f}, {0, 1, -1, 1, 0.5f}};
    } data{};
    const Buffer buffer = stage.host.create_buffer(
        sizeof data, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    std::memcpy(buffer.mapped, &data, sizeof data);
    auto desc = make(ashfx_mesh_buffers_desc_init);
    desc.bounds_min = {-1, -1, 0.5f};
    desc.bounds_max = {1, 1, 0.5f};
    desc.uvs = {buffer.buffer, 8, 20, VK_FORMAT_R32G32_SFLOAT};
    desc.positions = {buffer.buffer, 16, 20, VK_FORMAT_R32G32B32_SFLOAT};
    desc.index_buffer = buffer.buffer;
    desc.index_offset = 2;
    desc.index_count = 3;
    desc.index_type = VK_INDEX_TYPE_UINT16;
    AshfxMeshId mesh;
    OK(ashfx_add_mesh_in_buffers(stage.fx, &desc, &mesh));
    const Instance cloak(stage.fx, "cloak");
    make_intact_red_mesh(stage, cloak, mesh);
    stage.begin();
    OK(ashfx_draw_instance(stage.fx, cloak, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 80, 45) == RED && pixel(picture, 240, 135) == BLACK);
}

TEST(the_hosts_depth_buffer_hides_a_mesh_in_either_direction) {
    const Image image = stage.host.create_image(
        VK_FORMAT_D32_SFLOAT, {320, 180},
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    auto depth = make(ashfx_depth_desc_init);
    depth.image = image.image;
    depth.format = image.format;
    depth.usage = image.usage;
    auto target = stage.target_desc();
    target.depth = &depth;
    const Instance cloak(stage.fx, "cloak");
    make_intact_red_mesh(stage, cloak, stage.quarter_mesh());

    for (const bool reversed_z : {false, true}) {
        target.reversed_z = reversed_z;
        OK(ashfx_add_target(stage.fx, &target, &stage.view.target));
        stage.view.depth_entry = stage.view.depth_exit = {};
        stage.begin();
        FAILS(ashfx_draw_instance(stage.fx, cloak, nullptr), MISSING_DEPTH_STATES, "`depth_entry`");

        // An empty recording is a barrier.
        stage.view.depth_entry = ASHFX_STATE_UNDEFINED;
        stage.view.depth_exit = ASHFX_STATE_TRANSFER_DST;
        OK(ashfx_continue_frame(stage.fx, &stage.view));
        OK(ashfx_record(stage.fx, stage.host.commands, ASHFX_STATE_COLOR_ATTACHMENT,
                        ASHFX_STATE_COLOR_ATTACHMENT));
        const VkClearDepthStencilValue value{0.25f, 0};
        const VkImageSubresourceRange range{VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};
        vkCmdClearDepthStencilImage(stage.host.commands, image.image,
                                    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &value, 1, &range);

        stage.view.depth_entry = ASHFX_STATE_TRANSFER_DST;
        stage.view.depth_exit = ASHFX_STATE_DEPTH_ATTACHMENT;
        OK(ashfx_continue_frame(stage.fx, &stage.view));
        OK(ashfx_draw_instance(stage.fx, cloak, nullptr));
        CHECK(pixel(stage.finish(), 80, 45) == (reversed_z ? RED : BLACK));
    }
}

TEST(the_memory_report_follows_a_resized_canvas) {
    const AshfxCanvasId canvas = stage.canvas({16, 16});
    OK(ashfx_resize_canvas(stage.fx, canvas, {512, 256}));
    const AshfxMemoryReport report = stage.memory();
    CHECK(report.canvases >= 2 * 512 * 256 && report.canvases < 3 * 512 * 256);
    CHECK(report.textures >= 320 * 180 * 4 && report.depth == 0 && report.allocations > 2);
    CHECK(report.total == report.canvases + report.textures + report.buffers);
}

TEST(reclaiming_frees_what_the_last_frame_used) {
    stage.begin_on_backdrop(0);
    stage.finish();
    const uint64_t textures = stage.memory().textures;
    OK(ashfx_remove_texture(stage.fx, stage.backdrop));
    CHECK(stage.memory().textures == textures);
    OK(ashfx_reclaim_memory(stage.fx));
    CHECK(stage.memory().textures <= textures - 320 * 180 * 4);
}

namespace {

// Counts live blocks, and fails once its budget is spent.
struct Ledger {
    Host &host;
    int budget;
    std::set<void *> live{};
    int strangers = 0;

    static VkResult allocate(void *user_data, const AshfxMemoryRequest *request,
                             AshfxMemoryBlock *block) {
        auto &ledger = *static_cast<Ledger *>(user_data);
        ledger.strangers += request->struct_size != sizeof *request ||
                            block->struct_size != sizeof *block ||
                            std::strncmp(request->name, "ashfx ", 6) != 0;
        if (ledger.budget-- <= 0) return VK_ERROR_TOO_MANY_OBJECTS;
        // Each block starts part of the way into its memory.
        VkMemoryRequirements padded = request->requirements;
        padded.size += padded.alignment;
        auto *memory = new Memory;
        ledger.live.insert(memory);
        const VkResult result = ledger.host.allocate(padded, request->host_visible, *memory);
        block->memory = memory->memory;
        block->offset = padded.alignment;
        if (memory->mapped) block->mapped = static_cast<char *>(memory->mapped) + block->offset;
        block->user_data = memory;
        return result;
    }

    static void free(void *user_data, const AshfxMemoryBlock *block) {
        auto &ledger = *static_cast<Ledger *>(user_data);
        ledger.strangers += ledger.live.erase(block->user_data) != 1;
        ledger.host.free(block->memory);
        delete static_cast<Memory *>(block->user_data);
    }
};

} // namespace

TEST(each_failure_of_the_hosts_allocator_is_reported_and_leaks_nothing) {
    auto desc = stage.renderer_desc();
    desc.allocate_memory = Ledger::allocate;
    desc.free_memory = Ledger::free;
    for (int budget = 0;; ++budget) {
        Ledger ledger{stage.host, budget};
        desc.memory_user_data = &ledger;
        AshfxRenderer *fx = stage.fx;
        const AshfxResult result = ashfx_renderer_create(&desc, &fx);
        if (result == ASHFX_RESULT_OK) {
            CHECK(budget > 0 && !ledger.live.empty());
            OK(ashfx_renderer_destroy(fx));
        } else {
            CHECK(result == ASHFX_RESULT_VULKAN && fx == nullptr);
            CHECK(ashfx_error_vulkan_result() == VK_ERROR_TOO_MANY_OBJECTS);
            CHECK(stage.log.back().second == ashfx_error_message());
        }
        CHECK(ledger.live.empty() && ledger.strangers == 0);
        if (result == ASHFX_RESULT_OK) break;
    }
}

TEST(texture_and_target_flags_reach_the_picture) {
    const uint16_t texels[] = {65535, 0, 0, 65535, 0, 0, 0, 0};
    auto desc = make(ashfx_texture_desc_init);
    desc.size = {2, 1};
    desc.pixels = texels;
    desc.pixels_size = sizeof texels;
    desc.flags = ASHFX_TEXTURE_16_BIT | ASHFX_TEXTURE_NEAREST | ASHFX_TEXTURE_ONLY_COLOR;
    AshfxTextureId texture;
    OK(ashfx_add_texture(stage.fx, &desc, &texture));
    auto target = stage.target_desc();
    target.flags = ASHFX_TARGET_PREMULTIPLIED;
    OK(ashfx_add_target(stage.fx, &target, &stage.view.target));

    const Instance cloak(stage.fx, "cloak");
    OK(ashfx_set_vec2(cloak, "center", 250, 90));
    OK(ashfx_set_number(cloak, "progress", 1));
    stage.host.begin_commands();
    stage.host.clear(stage.image, {{0, 0, 0, 0}});
    OK(ashfx_begin_frame(stage.fx, &stage.view, 0));
    stage.draw_sprite(texture, {50, 50}, {100, 100});
    OK(ashfx_draw_instance(stage.fx, cloak, nullptr));
    const Picture picture = stage.finish();
    CHECK(pixel(picture, 49, 5) == RED && pixel(picture, 50, 5)[3] == 0 && pixel(picture, 250, 90)[3] == 0);

    desc.flags = ASHFX_TEXTURE_16_BIT | ASHFX_TEXTURE_REPEAT | ASHFX_TEXTURE_CLAMP;
    FAILS(ashfx_add_texture(stage.fx, &desc, &texture), INVALID_VALUE, "not both");
    desc.flags = 1u << 20;
    FAILS(ashfx_add_texture(stage.fx, &desc, &texture), INVALID_ENUM, "`flags`");
}
