// Plans that the host holds: its own barriers, its transients, its threads, and their misuse.
#include <cstring>
#include <future>
#include <list>
#include <utility>

#include "plan.hpp"

// Waves that read each other, over a backdrop that is uploaded in the first frame.
static void draw_stack(Stage &stage) {
    const Instance wave(nullptr, "shockwave");
    OK(ashfx_set_vec2(wave, "size", 120, 120));
    for (const double x : {100, 140, 180, 220}) {
        OK(ashfx_set_vec2(wave, "center", x, 90));
        OK(ashfx_draw_instance(stage.fx, wave, nullptr));
    }
}

static void begin_stack(Stage &stage) {
    stage.begin_on_backdrop(0);
    draw_stack(stage);
}

static Picture stack_in_one_call(Stage &stage) {
    begin_stack(stage);
    return stage.finish();
}

// As a render graph would, from the description alone.
static void record_with_own_barriers(const Plan &plan, VkCommandBuffer commands) {
    std::vector<AshfxImageState> states;
    for (uint32_t i = 0; i < plan.image_count; ++i) states.push_back(plan.image(i).entry);
    for (uint32_t index = 0; index < plan.pass_count; ++index) {
        const AshfxPlanPass pass = plan.pass(index);
        for (const AshfxImageUse *use = pass.uses; use != pass.uses + pass.use_count; ++use) {
            const AshfxPlanImage image = plan.image(use->image);
            const AshfxImageState from = std::exchange(states[use->image], use->state);
            VkImageMemoryBarrier barrier{};
            barrier.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER;
            barrier.srcAccessMask = from.access;
            barrier.dstAccessMask = use->state.access;
            barrier.oldLayout = use->needs_contents ? from.layout : VK_IMAGE_LAYOUT_UNDEFINED;
            barrier.newLayout = use->state.layout;
            barrier.image = image.image;
            barrier.subresourceRange = image.range;
            vkCmdPipelineBarrier(commands, from.stage, use->state.stage, 0, 0, nullptr, 0, nullptr,
                                 1, &barrier);
        }
        OK(ashfx_plan_record_pass(plan, index, commands, ASHFX_BARRIERS_HOST));
    }
}

static AshfxTransientId add_transient(Stage &stage, const Image &image) {
    auto desc = make(ashfx_transient_desc_init);
    desc.image = image.image;
    desc.format = image.format;
    desc.extent = image.extent;
    desc.usage = image.usage;
    AshfxTransientId id;
    OK(ashfx_add_transient(stage.fx, &desc, &id));
    return id;
}

TEST(a_host_places_every_barrier_and_supplies_every_transient) {
    begin_stack(stage);
    const Plan plan(stage.fx);
    CHECK(plan.pass(0).kind == ASHFX_PASS_KIND_UPLOAD && stage.stats().draws == 5);
    CHECK(plan.image(plan.find(ASHFX_IMAGE_ROLE_TARGET)).image == stage.image.image);
    const uint32_t copy = plan.find(ASHFX_IMAGE_ROLE_TRANSIENT);
    const AshfxPlanImage wanted = plan.image(copy);
    CHECK(std::strcmp(wanted.name, "screen copy") == 0 && wanted.image == VK_NULL_HANDLE);
    const Image own = stage.host.create_image(wanted.format, wanted.extent, wanted.usage);
    std::vector<AshfxTransientId> supplied(plan.image_count);
    supplied[copy] = add_transient(stage, own);
    OK(ashfx_bind_plan(stage.fx, plan, supplied.data(), plan.image_count));
    CHECK(plan.image(copy).image == own.image && stage.memory().screen_copies == 0);

    record_with_own_barriers(plan, stage.host.commands);
    const Picture picture = stage.host.finish(stage.image);
    OK(ashfx_remove_transient(stage.fx, supplied[copy]));
    FAILS(ashfx_remove_transient(stage.fx, supplied[copy]), INVALID_HANDLE, "transient");
    CHECK(picture.rgba == stack_in_one_call(stage).rgba);
}

TEST(two_plans_are_held_at_once) {
    const auto draw_halves = [&](auto close) {
        stage.view.has_viewport = VK_TRUE;
        stage.view.viewport = {{0, 0}, {160, 180}};
        begin_stack(stage);
        close(ASHFX_STATE_COLOR_ATTACHMENT);
        stage.view.viewport.offset.x = 160;
        OK(ashfx_continue_frame(stage.fx, &stage.view));
        stage.draw_sprite(stage.backdrop, {80, 90}, {160, 180});
        draw_stack(stage);
        close(ASHFX_STATE_TRANSFER_SRC);
    };
    std::list<Plan> plans;
    draw_halves([&](AshfxImageState exit) { plans.emplace_back(stage.fx, exit); });
    for (const Plan &plan : plans) plan.bind();
    for (const Plan &plan : plans) record_with_own_barriers(plan, stage.host.commands);
    const Picture picture = stage.host.finish(stage.image);
    draw_halves([&](AshfxImageState exit) {
        OK(ashfx_record(stage.fx, stage.host.commands, ASHFX_STATE_COLOR_ATTACHMENT, exit));
    });
    CHECK(picture.rgba == stage.host.finish(stage.image).rgba);
}

// Into a new secondary buffer: the contents of a render pass, or the whole of any other.
static VkCommandBuffer record_secondary(VkDevice device, VkCommandPool pool, const Plan &plan,
                                        uint32_t index) {
    VkCommandBufferAllocateInfo one{};
    one.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO;
    one.commandPool = pool;
    one.level = VK_COMMAND_BUFFER_LEVEL_SECONDARY;
    one.commandBufferCount = 1;
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(device, &one, &commands) == VK_SUCCESS);

    const AshfxPlanPass pass = plan.pass(index);
    const bool is_render = pass.kind == ASHFX_PASS_KIND_RENDER;
    VkCommandBufferInheritanceInfo inherited{};
    inherited.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO;
    inherited.renderPass = pass.render_pass;
    inherited.framebuffer = pass.framebuffer;
    VkCommandBufferBeginInfo begin{};
    begin.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO;
    if (is_render) begin.flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    begin.pInheritanceInfo = &inherited;
    CHECK(vkBeginCommandBuffer(commands, &begin) == VK_SUCCESS);
    if (is_render) {
        OK(ashfx_plan_record_contents(plan, index, commands));
    } else {
        OK(ashfx_plan_record_pass(plan, index, commands, ASHFX_BARRIERS_LIBRARY));
    }
    CHECK(vkEndCommandBuffer(commands) == VK_SUCCESS);
    return commands;
}

TEST(four_threads_record_secondary_buffers_while_the_renderer_is_in_use) {
    constexpr uint32_t THREADS = 4;
    const VkDevice device = stage.host.device;
    const VkCommandBuffer primary = stage.host.commands;
    const Picture expected = stack_in_one_call(stage);
    begin_stack(stage);
    const Plan plan(stage.fx);
    plan.bind();
    CHECK(plan.pass_count > 2 * THREADS);

    std::vector<VkCommandBuffer> secondaries(plan.pass_count);
    std::array<VkCommandPool, THREADS> pools;
    std::vector<std::future<void>> jobs;
    for (uint32_t thread = 0; thread < THREADS; ++thread) {
        VkCommandPoolCreateInfo info{};
        info.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO;
        info.queueFamilyIndex = stage.host.queue_family;
        CHECK(vkCreateCommandPool(device, &info, nullptr, &pools[thread]) == VK_SUCCESS);
        jobs.push_back(std::async(std::launch::async, [&, thread] {
            for (uint32_t index = thread; index < plan.pass_count; index += THREADS) {
                secondaries[index] = record_secondary(device, pools[thread], plan, index);
            }
        }));
    }
    OK(ashfx_continue_frame(stage.fx, &stage.view));
    draw_stack(stage);
    for (auto &job : jobs) job.get();
    OK(ashfx_discard(stage.fx));

    for (uint32_t index = 0; index < plan.pass_count; ++index) {
        const bool is_render = plan.pass(index).kind == ASHFX_PASS_KIND_RENDER;
        if (is_render) {
            OK(ashfx_plan_begin_pass(plan, index, primary, ASHFX_BARRIERS_LIBRARY,
                                     VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS));
        }
        vkCmdExecuteCommands(primary, 1, &secondaries[index]);
        if (is_render) OK(ashfx_plan_end_pass(plan, index, primary));
    }
    const Picture picture = stage.host.finish(stage.image);
    for (const VkCommandPool pool : pools) vkDestroyCommandPool(device, pool, nullptr);
    CHECK(picture.rgba == expected.rgba);
}

TEST(a_steady_frame_with_a_plan_does_not_allocate) {
    const Instance wave(stage.fx, "shockwave");
    size_t allocations = 0;
    for (int frame = 0; frame < 8; ++frame) {
        const size_t before = heap_allocations;
        stage.begin_on_backdrop(0);
        OK(ashfx_draw_instance(stage.fx, wave, nullptr));
        {
            const Plan plan(stage.fx);
            plan.bind();
            record_with_own_barriers(plan, stage.host.commands);
        }
        allocations = heap_allocations - before;
        CHECK(frame > 0 || allocations > 0);
        stage.host.finish(stage.image);
    }
    CHECK(allocations == 0);
}

TEST(each_misuse_of_a_plan_has_its_error) {
    const VkCommandBuffer commands = stage.host.commands;
    const AshfxImageState state = ASHFX_STATE_COLOR_ATTACHMENT;
    const AshfxBarriers ours = ASHFX_BARRIERS_LIBRARY;
    AshfxPlan *none;
    FAILS(ashfx_finish(stage.fx, state, state, &none), NO_RECORDING, "no recording");
    CHECK(none == nullptr);
    FAILS(ashfx_plan_destroy(none), NULL, "`plan`");
    begin_stack(stage);
    const Plan plan(stage.fx);
    AshfxPlanImage image;
    AshfxPlanPass pass;
    FAILS(ashfx_plan_get_image(plan, plan.image_count, &image, sizeof image), OUT_OF_RANGE, "image");
    FAILS(ashfx_plan_get_pass(plan, plan.pass_count, &pass, sizeof pass), OUT_OF_RANGE, "pass");
    FAILS(ashfx_plan_get_pass(plan, 0, &pass, sizeof pass + 8), STRUCT_SIZE, "AshfxPlanPass");
    FAILS(ashfx_plan_record_pass(plan, 0, commands, ours), PLAN_NOT_BOUND, "bind_plan");

    const Stage other(stage.host);
    FAILS(ashfx_bind_plan(other.fx, plan, nullptr, 0), INVALID_HANDLE, "another renderer");
    FAILS(ashfx_bind_plan(stage.fx, plan, nullptr, 1), NULL, "`supplied`");
    plan.bind();
    FAILS(ashfx_bind_plan(stage.fx, plan, nullptr, 0), PLAN_ALREADY_BOUND, "bound");
    FAILS(ashfx_plan_record_pass(plan, 0, nullptr, ours), NULL, "`commands`");
    FAILS(ashfx_plan_record_pass(plan, 0, commands, AshfxBarriers(2)), INVALID_ENUM, "`barriers`");
    FAILS(ashfx_plan_record_contents(plan, 0, commands), WRONG_PASS_KIND, "no render pass");
    FAILS(ashfx_plan_end_pass(plan, 0, commands), WRONG_PASS_KIND, "no render pass");
    FAILS(ashfx_plan_begin_pass(plan, 1, commands, ours, VK_SUBPASS_CONTENTS_MAX_ENUM), INVALID_ENUM,
          "`contents`");
    OK(ashfx_plan_record_pass(plan, 0, commands, ours));
    FAILS(ashfx_plan_record_pass(plan, 1, commands, ASHFX_BARRIERS_HOST), MIXED_BARRIERS, "same");
    OK(ashfx_abandon_frame(stage.fx));
    FAILS(ashfx_plan_record_pass(plan, 1, commands, ours), PLAN_EXPIRED, "frame");

    begin_stack(stage);
    const Plan late(stage.fx);
    OK(ashfx_remove_texture(stage.fx, stage.backdrop));
    FAILS(ashfx_bind_plan(stage.fx, late, nullptr, 0), PLAN_RESOURCE_REMOVED, "texture");
    OK(ashfx_renderer_destroy(std::exchange(stage.fx, nullptr)));
    CHECK(late.pass(0).kind == ASHFX_PASS_KIND_UPLOAD);
    FAILS(ashfx_plan_record_pass(late, 0, commands, ours), PLAN_EXPIRED, "frame");
}

TEST(a_supplied_image_that_does_not_fit_is_refused_and_the_plan_stands) {
    begin_stack(stage);
    const Plan plan(stage.fx);
    const uint32_t copy = plan.find(ASHFX_IMAGE_ROLE_TRANSIENT);
    const AshfxPlanImage wanted = plan.image(copy);
    std::vector<AshfxTransientId> supplied;
    const auto supply = [&](uint32_t index, VkFormat format, VkExtent2D extent,
                            VkImageUsageFlags usage) {
        supplied.assign(plan.image_count, 0);
        supplied[index] = add_transient(stage, stage.host.create_image(format, extent, usage));
        return supplied.data();
    };
    const uint32_t count = plan.image_count, target = plan.find(ASHFX_IMAGE_ROLE_TARGET);
    FAILS(ashfx_bind_plan(stage.fx, plan, supply(copy, wanted.format, {8, 8}, wanted.usage), count),
          WRONG_IMAGE, "not 8x8");
    supply(copy, VK_FORMAT_R8_UNORM, wanted.extent, wanted.usage);
    FAILS(ashfx_bind_plan(stage.fx, plan, supplied.data(), count), WRONG_IMAGE, "R8_UNORM");
    supply(copy, wanted.format, wanted.extent, VK_IMAGE_USAGE_SAMPLED_BIT);
    FAILS(ashfx_bind_plan(stage.fx, plan, supplied.data(), count), MISSING_USAGE, "screen copy");
    supply(target, wanted.format, wanted.extent, wanted.usage);
    FAILS(ashfx_bind_plan(stage.fx, plan, supplied.data(), count), NOT_TRANSIENT, "transients");
    plan.bind();
    record_with_own_barriers(plan, stage.host.commands);
    const Picture picture = stage.host.finish(stage.image);
    CHECK(picture.rgba == stack_in_one_call(stage).rgba);
}

TEST(a_plan_that_builds_on_the_steps_of_a_destroyed_one_is_refused) {
    const Instance trail(stage.fx, "trail");
    OK(ashfx_instance_set_canvas(trail, stage.canvas({32, 32})));
    auto brush = make(ashfx_brush_init);
    stage.begin(0.5);
    OK(ashfx_draw_trail_instance(stage.fx, trail, &brush, 1, nullptr));
    std::optional<Plan> first(std::in_place, stage.fx);
    OK(ashfx_continue_frame(stage.fx, &stage.view));
    OK(ashfx_draw_trail_instance(stage.fx, trail, &brush, 1, nullptr));
    const Plan second(stage.fx);
    first.reset();
    FAILS(ashfx_bind_plan(stage.fx, second, nullptr, 0), EARLIER_PLAN_DROPPED, "canvas steps");
}
