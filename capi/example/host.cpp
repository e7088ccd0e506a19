#include "host.hpp"

#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace {

void check(VkResult result, const char *what) {
    if (result != VK_SUCCESS) {
        throw std::runtime_error(std::string(what) + " failed: VkResult " + std::to_string(result));
    }
}

template <class Struct> Struct make(VkStructureType type) {
    Struct value{};
    value.sType = type;
    return value;
}

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                          VkDebugUtilsMessageTypeFlagsEXT,
                                          const VkDebugUtilsMessengerCallbackDataEXT *data,
                                          void *) {
    std::fprintf(stderr, "validation: %s\n", data->pMessage);
    ++Host::validation_messages;
    return VK_FALSE;
}

// `list` is a vkEnumerate...ExtensionProperties, and `leading` its arguments before the count.
template <class List, class... Leading> bool offers(const char *name, List list, Leading... leading) {
    uint32_t count = 0;
    check(list(leading..., &count, nullptr), "listing extensions");
    std::vector<VkExtensionProperties> offered(count);
    check(list(leading..., &count, offered.data()), "listing extensions");
    for (const VkExtensionProperties &extension : offered) {
        if (std::strcmp(extension.extensionName, name) == 0) return true;
    }
    return false;
}

} // namespace

Host::Host(bool validate) {
    create_instance(validate);
    choose_device();
    create_device();
}

void Host::create_instance(bool validate) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    std::vector<const char *> extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
    if (validate) extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    auto features = make<VkValidationFeaturesEXT>(VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT);
    features.enabledValidationFeatureCount = 1;
    features.pEnabledValidationFeatures = &synchronization;

    auto application = make<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_3;
    auto info = make<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pNext = validate ? &features : nullptr;
    info.pApplicationInfo = &application;
    info.enabledLayerCount = validate ? 1 : 0;
    info.ppEnabledLayerNames = &layer;
    // The loader hides MoltenVK unless it is asked for portability.
    const char *portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (offers(portability, vkEnumerateInstanceExtensionProperties, nullptr)) {
        extensions.push_back(portability);
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
    cleanup.push_back([this] { vkDestroyInstance(instance, nullptr); });

    auto wanted = make<VkDebugUtilsMessengerCreateInfoEXT>(
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
    wanted.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                             VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    wanted.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    wanted.pfnUserCallback = on_message;
    const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger;
    check(create(instance, &wanted, nullptr, &messenger), "vkCreateDebugUtilsMessengerEXT");
    cleanup.push_back([this, destroy, messenger] { destroy(instance, messenger, nullptr); });
}

void Host::choose_device() {
    uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "vkEnumeratePhysicalDevices");
    std::vector<VkPhysicalDevice> candidates(count);
    vkEnumeratePhysicalDevices(instance, &count, candidates.data());
    for (VkPhysicalDevice candidate : candidates) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(candidate, &properties);
        if (properties.apiVersion < VK_API_VERSION_1_3) continue;
        vkGetPhysicalDeviceQueueFamilyProperties(candidate, &count, nullptr);
        std::vector<VkQueueFamilyProperties> families(count);
        vkGetPhysicalDeviceQueueFamilyProperties(candidate, &count, families.data());
        for (queue_family = 0; queue_family < count; ++queue_family) {
            if (families[queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT) {
                physical_device = candidate;
                return;
            }
        }
    }
    throw std::runtime_error("there is no Vulkan 1.3 device with a graphics queue");
}

void Host::create_device() {
    const float priority = 1.0f;
    auto queues = make<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queues.queueFamilyIndex = queue_family;
    queues.queueCount = 1;
    queues.pQueuePriorities = &priority;
    auto features = make<VkPhysicalDeviceVulkan13Features>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    features.dynamicRendering = VK_TRUE;
    features.synchronization2 = VK_TRUE;
    auto info = make<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.pNext = &features;
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(physical_device, &offered);
    enabled_features.independentBlend = offered.independentBlend;
    enabled_features.largePoints = offered.largePoints;
    info.pEnabledFeatures = &enabled_features;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queues;
    // A device that offers this must have it enabled.
    const char *subset = "VK_KHR_portability_subset";
    if (offers(subset, vkEnumerateDeviceExtensionProperties, physical_device, nullptr)) {
        info.enabledExtensionCount = 1;
        info.ppEnabledExtensionNames = &subset;
    }
    check(vkCreateDevice(physical_device, &info, nullptr, &device), "vkCreateDevice");
    cleanup.push_back([this] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device, queue_family, 0, &queue);

    auto pool_info = make<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    pool_info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
    pool_info.queueFamilyIndex = queue_family;
    VkCommandPool pool;
    check(vkCreateCommandPool(device, &pool_info, nullptr, &pool), "vkCreateCommandPool");
    cleanup.push_back([this, pool] { vkDestroyCommandPool(device, pool, nullptr); });
    auto one = make<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    one.commandPool = pool;
    one.commandBufferCount = 1;
    check(vkAllocateCommandBuffers(device, &one, &commands), "vkAllocateCommandBuffers");
}

VkResult Host::allocate(const VkMemoryRequirements &requirements, bool host_visible,
                        Memory &memory) {
    const VkMemoryPropertyFlags needed =
        host_visible ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                     : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &properties);
    for (uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
        if (!(requirements.memoryTypeBits >> type & 1)) continue;
        if ((properties.memoryTypes[type].propertyFlags & needed) != needed) continue;
        auto info = make<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
        info.allocationSize = requirements.size;
        info.memoryTypeIndex = type;
        VkResult result = vkAllocateMemory(device, &info, nullptr, &memory.memory);
        if (result == VK_SUCCESS && host_visible) {
            result = vkMapMemory(device, memory.memory, 0, VK_WHOLE_SIZE, 0, &memory.mapped);
            if (result != VK_SUCCESS) free(memory.memory);
        }
        return result;
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

void Host::free(VkDeviceMemory memory) { vkFreeMemory(device, memory, nullptr); }

Memory Host::allocate_for_good(const VkMemoryRequirements &requirements, bool host_visible) {
    Memory memory;
    check(allocate(requirements, host_visible, memory), "allocating memory");
    cleanup.push_back([this, memory] { free(memory.memory); });
    return memory;
}

Buffer Host::create_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
    auto info = make<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = size;
    info.usage = usage;
    VkBuffer buffer;
    check(vkCreateBuffer(device, &info, nullptr, &buffer), "vkCreateBuffer");
    cleanup.push_back([this, buffer] { vkDestroyBuffer(device, buffer, nullptr); });
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device, buffer, &requirements);
    const Memory memory = allocate_for_good(requirements, true);
    check(vkBindBufferMemory(device, buffer, memory.memory, 0), "vkBindBufferMemory");
    return {buffer, memory.mapped};
}

Image Host::create_image(VkFormat format, VkExtent2D extent, VkImageUsageFlags usage) {
    auto info = make<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = format;
    info.extent = {extent.width, extent.height, 1};
    info.mipLevels = 1;
    info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = usage;
    VkImage image;
    check(vkCreateImage(device, &info, nullptr, &image), "vkCreateImage");
    cleanup.push_back([this, image] { vkDestroyImage(device, image, nullptr); });
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device, image, &requirements);
    const Memory memory = allocate_for_good(requirements, false);
    check(vkBindImageMemory(device, image, memory.memory, 0), "vkBindImageMemory");

    const bool is_depth = usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    auto view_info = make<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
    view_info.image = image;
    view_info.viewType = VK_IMAGE_VIEW_TYPE_2D;
    view_info.format = format;
    view_info.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    if (is_depth) view_info.subresourceRange.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    VkImageView view;
    check(vkCreateImageView(device, &view_info, nullptr, &view), "vkCreateImageView");
    cleanup.push_back([this, view] { vkDestroyImageView(device, view, nullptr); });
    return {image, view, format, extent, usage};
}

void Host::begin_commands() {
    check(vkResetCommandBuffer(commands, 0), "vkResetCommandBuffer");
    const auto info = make<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    check(vkBeginCommandBuffer(commands, &info), "vkBeginCommandBuffer");
}

void Host::begin_pass(const std::vector<Image> &images, std::optional<VkClearColorValue> color) {
    std::vector<VkRenderingAttachmentInfo> attachments;
    for (const Image &image : images) {
        auto info = make<VkRenderingAttachmentInfo>(VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO);
        info.imageView = image.view;
        info.imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        info.loadOp = color ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
        info.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
        if (color) info.clearValue.color = *color;
        attachments.push_back(info);
    }
    auto rendering = make<VkRenderingInfo>(VK_STRUCTURE_TYPE_RENDERING_INFO);
    rendering.renderArea.extent = images.at(0).extent;
    rendering.layerCount = 1;
    rendering.colorAttachmentCount = static_cast<uint32_t>(attachments.size());
    rendering.pColorAttachments = attachments.data();
    vkCmdBeginRendering(commands, &rendering);
}

void Host::end_pass() { vkCmdEndRendering(commands); }

void Host::clear(const Image &image, VkClearColorValue color) {
    auto barrier = make<VkImageMemoryBarrier2>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2);
    barrier.dstStageMask = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
    barrier.dstAccessMask = VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT;
    barrier.newLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    barrier.image = image.image;
    barrier.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    auto dependency = make<VkDependencyInfo>(VK_STRUCTURE_TYPE_DEPENDENCY_INFO);
    dependency.imageMemoryBarrierCount = 1;
    dependency.pImageMemoryBarriers = &barrier;
    vkCmdPipelineBarrier2(commands, &dependency);
    begin_pass({image}, color);
    end_pass();
}

Picture Host::finish(const Image &image) {
    const auto [width, height] = image.extent;
    Picture picture{width, height, std::vector<uint8_t>(size_t{4} * width * height)};
    const Buffer pixels = create_buffer(picture.rgba.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkBufferImageCopy region{};
    region.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    region.imageExtent = {width, height, 1};
    vkCmdCopyImageToBuffer(commands, image.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           pixels.buffer, 1, &region);

    auto barrier = make<VkMemoryBarrier2>(VK_STRUCTURE_TYPE_MEMORY_BARRIER_2);
    barrier.srcStageMask = VK_PIPELINE_STAGE_2_COPY_BIT;
    barrier.srcAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT;
    barrier.dstStageMask = VK_PIPELINE_STAGE_2_HOST_BIT;
    barrier.dstAccessMask = VK_ACCESS_2_HOST_READ_BIT;
    auto dependency = make<VkDependencyInfo>(VK_STRUCTURE_TYPE_DEPENDENCY_INFO);
    dependency.memoryBarrierCount = 1;
    dependency.pMemoryBarriers = &barrier;
    vkCmdPipelineBarrier2(commands, &dependency);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

    auto submit = make<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    submit.commandBufferCount = 1;
    submit.pCommandBuffers = &commands;
    check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    check(vkQueueWaitIdle(queue), "vkQueueWaitIdle");
    std::memcpy(picture.rgba.data(), pixels.mapped, picture.rgba.size());
    return picture;
}
