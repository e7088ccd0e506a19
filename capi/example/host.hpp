// A tiny windowless engine that knows nothing of ashfx: Vulkan 1.3 with dynamic rendering,
// synchronization2 and its own allocator. Its calls throw std::runtime_error.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <optional>
#include <vector>

#include "picture.hpp"

struct Memory {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    void *mapped = nullptr;
};

struct Buffer {
    VkBuffer buffer = VK_NULL_HANDLE;
    void *mapped = nullptr;
};

struct Image {
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent{};
    VkImageUsageFlags usage = 0;
};

class Host {
  public:
    // With `validate`, it runs under Khronos validation with synchronization checks.
    explicit Host(bool validate);
    Host(const Host &) = delete;
    Host &operator=(const Host &) = delete;

    VkResult allocate(const VkMemoryRequirements &requirements, bool host_visible, Memory &memory);
    void free(VkDeviceMemory memory);

    // These live as long as the host.
    Buffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
    Image create_image(VkFormat format, VkExtent2D extent, VkImageUsageFlags usage);

    void begin_commands();
    // Begins the engine's pass on colour attachments, which it clears or else loads.
    void begin_pass(const std::vector<Image> &images, std::optional<VkClearColorValue> color);
    void end_pass();
    // Fills `image`, whatever its layout, and leaves it a colour attachment.
    void clear(const Image &image, VkClearColorValue color);
    // Submits the commands, waits, and returns the pixels of `image`, an RGBA8 transfer source.
    Picture finish(const Image &image);

    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    uint32_t queue_family = 0;
    VkPhysicalDeviceFeatures enabled_features{};
    VkCommandBuffer commands = VK_NULL_HANDLE;

    // The warnings and errors of validation so far, those of teardown included.
    static inline int validation_messages = 0;

  private:
    void create_instance(bool validate);
    void choose_device();
    void create_device();
    Memory allocate_for_good(const VkMemoryRequirements &requirements, bool host_visible);

    // Destroys in reverse order, even if the constructor throws.
    struct Cleanup : std::vector<std::function<void()>> {
        ~Cleanup() {
            for (; !empty(); pop_back()) back()();
        }
    } cleanup;
    VkQueue queue = VK_NULL_HANDLE;
};
