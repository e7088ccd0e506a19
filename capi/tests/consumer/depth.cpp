// Draws that read depth: soft edges, and a buffer that is not stored.
#include <cstring>

#include "harness.hpp"

// A green wall over the top left quarter at depth 0.5, and a red billboard 0.1 in front of it.
static Picture draw_before_a_wall(Stage &stage, float soft) {
    const AshfxVec4 red{1, 0, 0, 1}, green{0, 1, 0, 1};
    auto desc = stage.shader_desc("paint.frag", sizeof red);
    auto billboard = make(ashfx_draw_init);
    billboard.shader = stage.shader(desc);
    billboard.push = &red;
    billboard.push_size = sizeof red;
    AshfxDraw wall = billboard;
    billboard.shape = ASHFX_SHAPE_BILLBOARD;
    billboard.position = {0, 0, 0.4f};
    billboard.size = {1, 1};
    billboard.near_fade = 0;
    billboard.soft = soft;
    desc.shader_for = ASHFX_SHADER_FOR_MESHES;
    wall.shader = stage.shader(desc);
    wall.push = &green;
    wall.shape = ASHFX_SHAPE_MESH;
    wall.mesh = stage.quarter_mesh();

    stage.view.camera = IDENTITY;
    stage.begin();
    OK(ashfx_draw(stage.fx, &wall, 1, nullptr));
    OK(ashfx_draw(stage.fx, &billboard, 1, nullptr));
    billboard.soft = -2;
    FAILS(ashfx_draw(stage.fx, &billboard, 1, nullptr), OUT_OF_RANGE, "`soft`");
    return stage.finish();
}

TEST(a_soft_draw_fades_only_near_geometry) {
    for (const float soft : {0.0f, 0.05f}) {
        CHECK(pixel(draw_before_a_wall(stage, soft), 140, 80) == RED);
    }
    const Picture picture = draw_before_a_wall(stage, 0.2f);
    const Color faded = pixel(picture, 140, 80);
    CHECK(std::abs(faded[0] - 128) < 4 && std::abs(faded[1] - 128) < 4);
    CHECK(pixel(picture, 180, 100) == RED && pixel(picture, 10, 10) == GREEN);
}

static int unstored_attachments;

static VKAPI_ATTR VkResult VKAPI_CALL count_unstored(VkDevice device,
                                                     const VkRenderPassCreateInfo *info,
                                                     const VkAllocationCallbacks *callbacks,
                                                     VkRenderPass *pass) {
    for (uint32_t i = 0; i < info->attachmentCount; ++i) {
        unstored_attachments += info->pAttachments[i].storeOp == VK_ATTACHMENT_STORE_OP_NONE;
    }
    return vkCreateRenderPass(device, info, callbacks, pass);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_device(VkDevice device, const char *name) {
    if (std::strcmp(name, "vkCreateRenderPass") != 0) return vkGetDeviceProcAddr(device, name);
    return reinterpret_cast<PFN_vkVoidFunction>(count_unstored);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_instance(VkInstance instance,
                                                                  const char *name) {
    if (std::strcmp(name, "vkGetDeviceProcAddr") != 0) return vkGetInstanceProcAddr(instance, name);
    return reinterpret_cast<PFN_vkVoidFunction>(counting_device);
}

TEST(depth_that_is_only_read_is_not_stored_where_the_host_allows_it) {
    const Picture expected = draw_before_a_wall(stage, 0.2f);
    for (const bool store_op_none : {false, true}) {
        auto desc = stage.renderer_desc();
        desc.get_instance_proc_addr = counting_instance;
        desc.store_op_none = store_op_none;
        OK(ashfx_renderer_destroy(stage.fx));
        OK(ashfx_renderer_create(&desc, &stage.fx));
        const auto target = stage.target_desc();
        OK(ashfx_add_target(stage.fx, &target, &stage.view.target));
        unstored_attachments = 0;
        CHECK(draw_before_a_wall(stage, 0.2f).rgba == expected.rgba);
        CHECK((unstored_attachments > 0) == store_op_none);
    }
}
