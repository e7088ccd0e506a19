/* What main.cpp and program.c know of each other. */
#include <vulkan/vulkan_core.h>

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkCommandBuffer commands;
    /* RGBA8, 320 by 128. */
    VkImage image;
} Engine;

/* Both end the process on a failure. */
void record_frame(const Engine *engine);
void destroy_renderer(void);
