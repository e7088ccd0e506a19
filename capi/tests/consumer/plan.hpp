// Owns the plan of the open recording, and converts to its pointer.
#pragma once

#include <stdexcept>

#include "harness.hpp"

class Plan {
  public:
    explicit Plan(AshfxRenderer *renderer, AshfxImageState exit = ASHFX_STATE_TRANSFER_SRC)
        : fx(renderer) {
        OK(ashfx_finish(fx, ASHFX_STATE_COLOR_ATTACHMENT, exit, &plan));
        OK(ashfx_plan_get_counts(plan, &image_count, &pass_count));
    }
    Plan(const Plan &) = delete;
    Plan &operator=(const Plan &) = delete;
    ~Plan() { ashfx_plan_destroy(plan); }
    operator AshfxPlan *() const { return plan; }

    void bind() const { OK(ashfx_bind_plan(fx, plan, nullptr, 0)); }

    AshfxPlanImage image(uint32_t index) const {
        AshfxPlanImage value;
        OK(ashfx_plan_get_image(plan, index, &value, sizeof value));
        return value;
    }

    AshfxPlanPass pass(uint32_t index) const {
        AshfxPlanPass value;
        OK(ashfx_plan_get_pass(plan, index, &value, sizeof value));
        return value;
    }

    // The first image in that role.
    uint32_t find(AshfxImageRole role) const {
        for (uint32_t index = 0; index < image_count; ++index) {
            if (image(index).role == role) return index;
        }
        throw std::runtime_error("the plan has no image in role " + std::to_string(role));
    }

    uint32_t image_count, pass_count;

  private:
    AshfxRenderer *fx;
    AshfxPlan *plan;
};
