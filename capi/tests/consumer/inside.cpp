// Draws inside the host's pass.
#include "plan.hpp"

// Begins a frame in `stage.view` on a target that has the backdrop, and draws a shockwave.
static void begin_wave(Stage &stage) {
    const AshfxHostPass *inside = stage.view.inside;
    stage.view.inside = nullptr;
    stage.begin_on_backdrop(0);
    OK(ashfx_record(stage.fx, stage.host.commands, ASHFX_STATE_COLOR_ATTACHMENT,
                    ASHFX_STATE_COLOR_ATTACHMENT));
    stage.view.inside = inside;
    const Instance wave(stage.fx, "shockwave");
    OK(ashfx_set_vec2(wave, "center", 160, 90));
    OK(ashfx_continue_frame(stage.fx, &stage.view));
    OK(ashfx_draw_instance(stage.fx, wave, "hit"));
}

static Picture wave_outside(Stage &stage) {
    stage.view.inside = nullptr;
    begin_wave(stage);
    return stage.finish();
}

// Records the open recording, with `begin` and `end` round the host's pass.
static Picture finish_inside(Stage &stage, const std::function<void()> &begin,
                             const std::function<void()> &end) {
    const VkCommandBuffer commands = stage.host.commands;
    const Plan plan(stage.fx, ASHFX_STATE_COLOR_ATTACHMENT);
    plan.bind();
    for (uint32_t index = 0; index < plan.pass_count; ++index) {
        if (plan.pass(index).kind != ASHFX_PASS_KIND_HOST) {
            OK(ashfx_plan_record_pass(plan, index, commands, ASHFX_BARRIERS_LIBRARY));
            continue;
        }
        FAILS(ashfx_plan_record_pass(plan, index, commands, ASHFX_BARRIERS_LIBRARY),
              WRONG_PASS_KIND, "host's pass");
        begin();
        OK(ashfx_plan_record_contents(plan, index, commands));
        end();
    }
    // An empty recording is a barrier.
    auto whole = make(ashfx_view_init);
    whole.target = stage.view.target;
    OK(ashfx_continue_frame(stage.fx, &whole));
    return stage.finish();
}

static AshfxHostPass pass_on(const Image &image) {
    auto pass = make(ashfx_host_pass_init);
    pass.color_formats = &image.format;
    pass.color_count = 1;
    return pass;
}

TEST(dynamic_rendering_with_another_attachment_draws_the_same_and_leaves_that_alone) {
    CHECK(stage.host.enabled_features.independentBlend);
    // On UNORM, lavapipe rounds differently in a pass with other attachments.
    stage.image = stage.host.create_image(VK_FORMAT_R8G8B8A8_SRGB, {320, 180}, stage.image.usage);
    auto desc = stage.target_desc();
    OK(ashfx_add_target(stage.fx, &desc, &stage.view.target));
    const Image other = stage.host.create_image(stage.image.format, {320, 180}, stage.image.usage);
    const VkFormat formats[] = {other.format, stage.image.format};
    auto pass = make(ashfx_host_pass_init);
    pass.color_formats = formats;
    pass.color_count = 2;
    pass.color_attachment = 1;
    stage.view.inside = &pass;
    begin_wave(stage);
    const auto begin = [&] {
        stage.host.clear(other, {{0, 1, 0, 1}});
        VkMemoryBarrier cleared{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                ASHFX_STATE_COLOR_ATTACHMENT.access};
        const VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
        vkCmdPipelineBarrier(stage.host.commands, output, output, 0, 1, &cleared, 0, nullptr, 0,
                             nullptr);
        stage.host.begin_pass({other, stage.image}, std::nullopt);
    };
    const Picture picture = finish_inside(stage, begin, [&] { stage.host.end_pass(); });
    CHECK(picture.rgba == wave_outside(stage).rgba);

    desc.image = other.image;
    OK(ashfx_add_target(stage.fx, &desc, &stage.view.target));
    stage.image = other;
    stage.host.begin_commands();
    OK(ashfx_begin_frame(stage.fx, &stage.view, 0));
    const Picture untouched = stage.finish();
    for (size_t x = 0; x < 320; ++x) CHECK(pixel(untouched, x, 90) == GREEN);
}

static VkRenderPass create_loading_pass(const Stage &stage) {
    VkAttachmentDescription color{};
    color.format = stage.image.format;
    color.samples = VK_SAMPLE_COUNT_1_BIT;
    color.initialLayout = color.finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkAttachmentReference reference{0, color.initialLayout};
    VkSubpassDescription subpass{};
    subpass.colorAttachmentCount = 1;
    subpass.pColorAttachments = &reference;
    VkRenderPassCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO;
    info.attachmentCount = info.subpassCount = 1;
    info.pAttachments = &color;
    info.pSubpasses = &subpass;
    VkRenderPass pass;
    CHECK(vkCreateRenderPass(stage.host.device, &info, nullptr, &pass) == VK_SUCCESS);
    return pass;
}

TEST(a_subpass_draws_the_same_and_keeps_its_pipelines_when_it_is_replaced) {
    const Picture expected = wave_outside(stage);
    const VkDevice device = stage.host.device;
    auto pass = pass_on(stage.image);
    stage.view.inside = &pass;
    for (const bool is_first : {true, false}) {
        VkRenderPassBeginInfo begin{};
        begin.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO;
        begin.renderPass = create_loading_pass(stage);
        begin.renderArea.extent = stage.image.extent;
        const VkFramebufferCreateInfo info{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0,
                                           begin.renderPass, 1, &stage.image.view, 320, 180, 1};
        CHECK(vkCreateFramebuffer(device, &info, nullptr, &begin.framebuffer) == VK_SUCCESS);
        if (is_first) {
            OK(ashfx_add_render_pass(stage.fx, begin.renderPass, &pass.render_pass));
        } else {
            OK(ashfx_replace_render_pass(stage.fx, pass.render_pass, begin.renderPass));
        }
        begin_wave(stage);
        const auto open = [&] {
            CHECK((stage.stats().built_pipelines > 0) == is_first);
            vkCmdBeginRenderPass(stage.host.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        };
        const auto close = [&] { vkCmdEndRenderPass(stage.host.commands); };
        CHECK(finish_inside(stage, open, close).rgba == expected.rgba);
        vkDestroyFramebuffer(device, begin.framebuffer, nullptr);
        vkDestroyRenderPass(device, begin.renderPass, nullptr);
    }
    OK(ashfx_remove_render_pass(stage.fx, pass.render_pass));
    FAILS(ashfx_begin_frame(stage.fx, &stage.view, 0), INVALID_HANDLE, "render");
}

TEST(a_lent_scene_is_read_with_no_copy) {
    const Image scene = stage.host.create_image(stage.image.format, {320, 180},
                                                stage.image.usage | VK_IMAGE_USAGE_SAMPLED_BIT);
    auto desc = stage.target_desc();
    desc.image = scene.image;
    desc.usage = scene.usage;
    auto pass = pass_on(stage.image);
    OK(ashfx_add_target(stage.fx, &desc, &pass.scene_color));
    pass.scene_color_entry = ASHFX_STATE_COLOR_ATTACHMENT;
    pass.scene_color_exit = ASHFX_STATE_SHADER_READ;
    stage.view.inside = &pass;
    begin_wave(stage);
    stage.host.clear(scene, {{1, 0, 0, 1}});
    const auto begin = [&] {
        CHECK(stage.stats().copied_pixels == 0);
        stage.host.begin_pass({stage.image}, std::nullopt);
    };
    const Picture picture = finish_inside(stage, begin, [&] { stage.host.end_pass(); });
    bool shows_the_scene = false;
    for (size_t x = 0; x < 320; ++x) shows_the_scene |= pixel(picture, x, 90) == RED;
    CHECK(shows_the_scene && pixel(picture, 1, 1) != RED);
}

TEST(each_misuse_of_the_hosts_pass_has_its_error) {
    const AshfxImageState state = ASHFX_STATE_COLOR_ATTACHMENT;
    AshfxPlan *plan;
    auto pass = pass_on(stage.image);
    stage.view.inside = &pass;
    begin_wave(stage);
    FAILS(ashfx_record(stage.fx, stage.host.commands, state, state), RECORD_INSIDE_PASS, "finish");

    const Instance wave(stage.fx, "shockwave");
    const auto draw_two = [&] {
        OK(ashfx_continue_frame(stage.fx, &stage.view));
        OK(ashfx_draw_instance(stage.fx, wave, "first"));
        OK(ashfx_draw_instance(stage.fx, wave, "second"));
    };
    draw_two();
    FAILS(ashfx_finish(stage.fx, state, state, &plan), NEEDS_COPY_INSIDE_PASS, "second");
    OK(ashfx_set_copy_mode(stage.fx, ASHFX_COPY_MODE_ONCE));
    draw_two();
    CHECK(Plan(stage.fx, state).pass_count > 0);

    const Instance cloak(stage.fx, "cloak");
    OK(ashfx_instance_set_mesh(cloak, stage.quarter_mesh(), IDENTITY));
    OK(ashfx_set_number(cloak, "progress", 0));
    const auto draw_mesh = [&] {
        OK(ashfx_continue_frame(stage.fx, &stage.view));
        OK(ashfx_draw_instance(stage.fx, cloak, "hero"));
    };
    stage.view.camera = IDENTITY;
    draw_mesh();
    FAILS(ashfx_finish(stage.fx, state, state, &plan), NO_DEPTH_ATTACHED, "hero");
    pass.depth_format = VK_FORMAT_D32_SFLOAT;
    pass.depth_read_only = VK_TRUE;
    draw_mesh();
    FAILS(ashfx_finish(stage.fx, state, state, &plan), DEPTH_IS_READ_ONLY, "hero");

    pass.samples = VK_SAMPLE_COUNT_4_BIT;
    FAILS(ashfx_continue_frame(stage.fx, &stage.view), HOST_PASS_MISMATCH, "sample count");
    pass = pass_on(stage.image);
    pass.color_attachment = 1;
    FAILS(ashfx_continue_frame(stage.fx, &stage.view), OUT_OF_RANGE, "`color_attachment`");
    pass.color_formats = nullptr;
    FAILS(ashfx_continue_frame(stage.fx, &stage.view), NULL, "`color_formats`");
    pass.struct_size = 0;
    FAILS(ashfx_continue_frame(stage.fx, &stage.view), STRUCT_SIZE, "AshfxHostPass");
    FAILS(ashfx_add_render_pass(stage.fx, VK_NULL_HANDLE, &pass.render_pass), NULL, "render_pass");

    auto desc = stage.renderer_desc();
    desc.enabled_features = nullptr;
    OK(ashfx_renderer_destroy(stage.fx));
    OK(ashfx_renderer_create(&desc, &stage.fx));
    const auto target = stage.target_desc();
    OK(ashfx_add_target(stage.fx, &target, &stage.view.target));
    const VkFormat two[] = {stage.image.format, stage.image.format};
    pass = pass_on(stage.image);
    pass.color_formats = two;
    pass.color_count = 2;
    FAILS(ashfx_begin_frame(stage.fx, &stage.view, 0), MISSING_INDEPENDENT_BLEND, "independentBlend");
}
