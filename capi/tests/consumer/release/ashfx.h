/* The header of release 0.1.0, without its comments. Never change it. */
#ifndef ASHFX_H
#define ASHFX_H
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>
#define ASHFX_VERSION "0.1.0"
enum AshfxResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_RESULT_OK = 0,
    ASHFX_RESULT_OTHER = 1,
    ASHFX_RESULT_PANIC = 2,
    ASHFX_RESULT_NULL = 3,
    ASHFX_RESULT_STRUCT_SIZE = 4,
    ASHFX_RESULT_INVALID_ENUM = 5,
    ASHFX_RESULT_NO_RECORDING = 6,
    ASHFX_RESULT_RECORDING_OPEN = 7,
    ASHFX_RESULT_REENTERED = 8,
    ASHFX_RESULT_NOT_FINITE = 9,
    ASHFX_RESULT_OUT_OF_RANGE = 10,
    ASHFX_RESULT_INVALID_VALUE = 11,
    ASHFX_RESULT_INVALID_HANDLE = 12,
    ASHFX_RESULT_MISSING_USAGE = 13,
    ASHFX_RESULT_UNSUPPORTED_FORMAT = 14,
    ASHFX_RESULT_UNSUPPORTED_SAMPLES = 15,
    ASHFX_RESULT_UNSUPPORTED_DEVICE = 16,
    ASHFX_RESULT_VIEWPORT_OUTSIDE_TARGET = 17,
    ASHFX_RESULT_MISSING_CAMERA = 18,
    ASHFX_RESULT_MISSING_DEPTH_STATES = 19,
    ASHFX_RESULT_DEPTH_NOT_READABLE = 20,
    ASHFX_RESULT_NO_FRAME = 21,
    ASHFX_RESULT_NOT_SPIRV = 22,
    ASHFX_RESULT_PUSH_CONSTANTS_TOO_LARGE = 23,
    ASHFX_RESULT_PUSH_CONSTANT_SIZE = 24,
    ASHFX_RESULT_UNKNOWN_BINDING = 25,
    ASHFX_RESULT_SHADER_MISMATCH = 26,
    ASHFX_RESULT_VULKAN = 27,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxResult AshfxResult;
#else
typedef uint32_t AshfxResult;
#endif
#endif
enum AshfxLogLevel
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_LOG_LEVEL_ERROR = 0,
    ASHFX_LOG_LEVEL_WARNING = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxLogLevel AshfxLogLevel;
#else
typedef uint32_t AshfxLogLevel;
#endif
#endif
enum AshfxBlend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_BLEND_DEFAULT = 0,
    ASHFX_BLEND_REPLACE = 1,
    ASHFX_BLEND_REPLACE_COLOR = 2,
    ASHFX_BLEND_OVER = 3,
    ASHFX_BLEND_OVER_COLOR = 4,
    ASHFX_BLEND_ADD = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxBlend AshfxBlend;
#else
typedef uint32_t AshfxBlend;
#endif
#endif
enum AshfxCopyMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_COPY_MODE_PLANNED = 0,
    ASHFX_COPY_MODE_EVERY_DRAW = 1,
    ASHFX_COPY_MODE_ONCE = 2,
    ASHFX_COPY_MODE_SHOW_REACH = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxCopyMode AshfxCopyMode;
#else
typedef uint32_t AshfxCopyMode;
#endif
#endif
enum AshfxEasing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_EASING_LINEAR = 0,
    ASHFX_EASING_IN = 1,
    ASHFX_EASING_OUT = 2,
    ASHFX_EASING_IN_OUT = 3,
    ASHFX_EASING_STEP = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxEasing AshfxEasing;
#else
typedef uint32_t AshfxEasing;
#endif
#endif
enum AshfxMotion
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_MOTION_AT = 0,
    ASHFX_MOTION_ALONG = 1,
    ASHFX_MOTION_LIFTED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxMotion AshfxMotion;
#else
typedef uint32_t AshfxMotion;
#endif
#endif
enum AshfxReads
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_READS_NOTHING = 0,
    ASHFX_READS_WITHIN = 1,
    ASHFX_READS_OFFSETS = 2,
    ASHFX_READS_RECT = 3,
    ASHFX_READS_EVERYTHING = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxReads AshfxReads;
#else
typedef uint32_t AshfxReads;
#endif
#endif
enum AshfxShaderFor
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_SHADER_FOR_QUADS = 0,
    ASHFX_SHADER_FOR_MESHES = 1,
    ASHFX_SHADER_FOR_STRIPS = 2,
    ASHFX_SHADER_FOR_CANVAS = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxShaderFor AshfxShaderFor;
#else
typedef uint32_t AshfxShaderFor;
#endif
#endif
enum AshfxShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_SHAPE_FULL = 0,
    ASHFX_SHAPE_QUAD = 1,
    ASHFX_SHAPE_PARTS = 2,
    ASHFX_SHAPE_RING = 3,
    ASHFX_SHAPE_MESH = 4,
    ASHFX_SHAPE_STRIPS = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxShape AshfxShape;
#else
typedef uint32_t AshfxShape;
#endif
#endif
enum AshfxTimingKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif
 {
    ASHFX_TIMING_KIND_OTHER = 0,
    ASHFX_TIMING_KIND_STEPS = 1,
    ASHFX_TIMING_KIND_WAVE = 2,
    ASHFX_TIMING_KIND_COPY = 3,
    ASHFX_TIMING_KIND_EFFECT = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshfxTimingKind AshfxTimingKind;
#else
typedef uint32_t AshfxTimingKind;
#endif
#endif
typedef struct AshfxPlayer AshfxPlayer;
typedef struct AshfxRenderer AshfxRenderer;
typedef struct {
    uint32_t struct_size;
    VkBool32 host_visible;
    const char *name;
    VkMemoryRequirements requirements;
} AshfxMemoryRequest;
typedef struct {
    uint32_t struct_size;
    void *mapped;
    void *user_data;
    VkDeviceMemory memory;
    VkDeviceSize offset;
} AshfxMemoryBlock;
typedef VkResult (*AshfxAllocateFn)(void *user_data,
                                    const AshfxMemoryRequest *request,
                                    AshfxMemoryBlock *block);
typedef void (*AshfxFreeFn)(void *user_data, const AshfxMemoryBlock *block);
typedef void (*AshfxLogFn)(void *user_data, AshfxLogLevel level, const char *message);
typedef struct {
    uint32_t struct_size;
    uint32_t frames_in_flight;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkBool32 debug_utils;
    AshfxAllocateFn allocate_memory;
    AshfxFreeFn free_memory;
    void *memory_user_data;
    AshfxLogFn log;
    void *log_user_data;
    VkPipelineCache pipeline_cache;
} AshfxRendererDesc;
typedef struct {
    uint32_t struct_size;
    VkExtent2D size;
    VkFormat format;
} AshfxCanvasDesc;
typedef uint64_t AshfxCanvasId;
typedef struct {
    float x;
    float y;
    float z;
} AshfxVec3;
typedef struct {
    float x;
    float y;
} AshfxVec2;
typedef struct {
    uint32_t struct_size;
    uint32_t vertex_count;
    uint32_t index_count;
    const AshfxVec3 *positions;
    const AshfxVec2 *uvs;
    const uint32_t *indices;
} AshfxMeshDesc;
typedef uint64_t AshfxMeshId;
typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset;
    uint32_t stride;
    VkFormat format;
} AshfxAttribute;
typedef struct {
    uint32_t struct_size;
    AshfxVec3 bounds_min;
    AshfxVec3 bounds_max;
    AshfxAttribute positions;
    AshfxAttribute uvs;
    VkIndexType index_type;
    uint32_t index_count;
    VkBuffer index_buffer;
    VkDeviceSize index_offset;
} AshfxMeshBuffersDesc;
typedef struct {
    uint32_t struct_size;
    VkFormat format;
    VkImageUsageFlags usage;
    uint32_t layer;
    VkImage image;
} AshfxDepthDesc;
typedef struct {
    uint32_t struct_size;
    VkFormat format;
    VkExtent2D extent;
    VkImageUsageFlags usage;
    VkSampleCountFlagBits samples;
    uint32_t layer;
    VkBool32 reversed_z;
    const AshfxDepthDesc *depth;
    VkImage image;
} AshfxTargetDesc;
typedef uint64_t AshfxTargetId;
typedef struct {
    uint32_t struct_size;
    VkExtent2D size;
    VkFormat format;
    const char *name;
    const void *pixels;
    size_t pixels_size;
    VkImageView view;
} AshfxTextureDesc;
typedef uint64_t AshfxTextureId;
typedef struct {
    VkImageLayout layout;
    VkPipelineStageFlags stage;
    VkAccessFlags access;
} AshfxImageState;
typedef struct {
    uint32_t struct_size;
    VkBool32 has_viewport;
    VkRect2D viewport;
    const float *camera;
    VkBool32 flip_y;
    AshfxImageState depth_entry;
    AshfxImageState depth_exit;
    AshfxTargetId target;
} AshfxView;
typedef struct {
    uint32_t struct_size;
    AshfxVec2 center;
    AshfxVec2 size;
    float rotation;
    float progress;
    float noise_scale;
    float edge_width;
    AshfxVec3 edge_color;
    AshfxVec3 tint;
    AshfxVec2 distortion_tiling;
    AshfxVec2 distortion_speed;
    float distortion_strength;
    VkBool32 has_threshold;
    float threshold;
    float model[16];
    AshfxMeshId mesh;
    AshfxTextureId sprite;
    AshfxTextureId dissolve_noise;
    AshfxTextureId distortion_noise;
} AshfxCloak;
typedef struct {
    float x;
    float y;
    float width;
    float height;
} AshfxRect;
typedef struct {
    uint32_t struct_size;
    float impact;
    AshfxVec2 focus;
    float zoom_strength;
    float shake_strength;
    float line_density;
    float line_cut;
    float line_distortion;
    float posterize_steps;
    float contrast;
    float flash_strength;
    float vignette_strength;
    AshfxVec3 ink_color;
    AshfxVec3 paper_color;
    VkBool32 isotropic;
    VkBool32 has_rect;
    AshfxRect rect;
} AshfxManga;
typedef struct {
    uint32_t struct_size;
    AshfxVec2 center;
    AshfxVec2 size;
    float rotation;
    float strength;
    float radius;
    float width;
    VkBool32 isotropic;
    AshfxTextureId mask;
    AshfxTextureId sprite;
} AshfxShockwave;
typedef struct {
    uint32_t struct_size;
    AshfxVec2 center;
    AshfxVec2 size;
    float rotation;
    AshfxTextureId sprite;
} AshfxSprite;
typedef struct {
    double time;
    AshfxVec2 position;
} AshfxBrushPoint;
typedef struct {
    uint32_t struct_size;
    AshfxMotion motion;
    AshfxVec2 position;
    VkBool32 has_radius;
    float radius;
    uint32_t path_count;
    const AshfxBrushPoint *path;
    double down[2];
} AshfxBrush;
typedef struct {
    float x;
    float y;
    float z;
    float w;
} AshfxVec4;
typedef struct {
    uint32_t struct_size;
    AshfxRect rect;
    AshfxVec4 color;
    float shrink;
    float brush_radius;
    double fall_interval;
    uint32_t brush_count;
    const AshfxBrush *brushes;
    AshfxCanvasId canvas;
    AshfxTextureId noise;
} AshfxTrail;
typedef struct {
    uint32_t struct_size;
    AshfxVec3 origin;
    AshfxVec2 extent;
    uint32_t cells;
    AshfxVec2 center;
    float scale;
    float depth;
    AshfxVec3 water_color;
    AshfxVec3 deep_color;
    float foam_speed;
    float foam_tiling;
    int32_t foam_turns;
    float spiral_speed;
    float spiral_tiling;
    float wave_speed;
    AshfxTextureId noise;
} AshfxWhirlpool;
typedef struct {
    uint32_t struct_size;
    AshfxEasing easing;
    VkBool32 hold;
    double duration;
} AshfxTween;
typedef uint64_t AshfxPlaybackId;
typedef struct {
    uint32_t struct_size;
    AshfxShaderFor shader_for;
    VkFormat canvas_format;
    AshfxBlend blend;
    uint32_t push_size;
    uint32_t variants;
    const char *name;
    const void *fragment;
    size_t fragment_size;
    const void *vertex;
    size_t vertex_size;
} AshfxShaderDesc;
typedef uint64_t AshfxShaderId;
typedef struct {
    uint32_t struct_size;
    AshfxShape shape;
    AshfxVec2 center;
    AshfxVec2 size;
    float rotation;
    uint32_t part_count;
    const AshfxRect *parts;
    float inner_radius;
    float outer_radius;
    AshfxMeshId mesh;
    float model[16];
    uint32_t strip_count;
    uint32_t strip_vertices;
    AshfxVec3 bounds_min;
    AshfxVec3 bounds_max;
    AshfxReads reads;
    float reach;
    AshfxVec2 offsets[2];
    AshfxRect read_rect;
    VkBool32 reads_depth;
    uint32_t variant;
    uint32_t texture_count;
    uint32_t canvas_count;
    const AshfxTextureId *textures;
    const AshfxCanvasId *canvases;
    const void *push;
    uint32_t push_size;
    AshfxShaderId shader;
} AshfxDraw;
typedef struct {
    uint32_t struct_size;
    uint32_t draws;
    uint32_t culled;
    uint32_t waves;
    uint32_t passes;
    uint32_t steps;
    uint32_t barriers;
    uint64_t copied_pixels;
} AshfxStats;
typedef struct {
    uint32_t struct_size;
    uint32_t allocations;
    uint64_t total;
    uint64_t screen_copies;
    uint64_t depth;
    uint64_t canvases;
    uint64_t textures;
    uint64_t buffers;
} AshfxMemoryReport;
typedef struct {
    uint32_t struct_size;
    AshfxTimingKind kind;
    uint32_t recording;
    int32_t effect;
    const char *label;
    uint64_t duration_ns;
} AshfxTiming;
#ifdef __cplusplus
extern "C" {
#endif
const char *ashfx_error_message(void);
VkResult ashfx_error_vulkan_result(void);
const char *ashfx_version(void);
AshfxResult ashfx_renderer_desc_init(AshfxRendererDesc *out, size_t struct_size);
AshfxResult ashfx_renderer_create(const AshfxRendererDesc *desc, AshfxRenderer **renderer);
AshfxResult ashfx_renderer_destroy(AshfxRenderer *renderer);
AshfxResult ashfx_canvas_desc_init(AshfxCanvasDesc *out, size_t struct_size);
AshfxResult ashfx_add_canvas(AshfxRenderer *renderer,
                             const AshfxCanvasDesc *desc,
                             AshfxCanvasId *canvas);
AshfxResult ashfx_reset_canvas(AshfxRenderer *renderer, AshfxCanvasId canvas);
AshfxResult ashfx_resize_canvas(AshfxRenderer *renderer, AshfxCanvasId canvas, VkExtent2D size);
AshfxResult ashfx_remove_canvas(AshfxRenderer *renderer, AshfxCanvasId canvas);
AshfxResult ashfx_mesh_desc_init(AshfxMeshDesc *out, size_t struct_size);
AshfxResult ashfx_add_mesh(AshfxRenderer *renderer, const AshfxMeshDesc *desc, AshfxMeshId *mesh);
AshfxResult ashfx_mesh_buffers_desc_init(AshfxMeshBuffersDesc *out, size_t struct_size);
AshfxResult ashfx_add_mesh_in_buffers(AshfxRenderer *renderer,
                                      const AshfxMeshBuffersDesc *desc,
                                      AshfxMeshId *mesh);
AshfxResult ashfx_remove_mesh(AshfxRenderer *renderer, AshfxMeshId mesh);
AshfxResult ashfx_depth_desc_init(AshfxDepthDesc *out, size_t struct_size);
AshfxResult ashfx_target_desc_init(AshfxTargetDesc *out, size_t struct_size);
AshfxResult ashfx_add_target(AshfxRenderer *renderer,
                             const AshfxTargetDesc *desc,
                             AshfxTargetId *target);
AshfxResult ashfx_remove_target(AshfxRenderer *renderer, AshfxTargetId target);
AshfxResult ashfx_texture_desc_init(AshfxTextureDesc *out, size_t struct_size);
AshfxResult ashfx_add_texture(AshfxRenderer *renderer,
                              const AshfxTextureDesc *desc,
                              AshfxTextureId *texture);
AshfxResult ashfx_remove_texture(AshfxRenderer *renderer, AshfxTextureId texture);
AshfxResult ashfx_view_init(AshfxView *out, size_t struct_size);
AshfxResult ashfx_prepare(AshfxRenderer *renderer, const AshfxView *view);
AshfxResult ashfx_begin_frame(AshfxRenderer *renderer, const AshfxView *view, double time);
AshfxResult ashfx_continue_frame(AshfxRenderer *renderer, const AshfxView *view);
AshfxResult ashfx_record(AshfxRenderer *renderer,
                         VkCommandBuffer commands,
                         AshfxImageState entry,
                         AshfxImageState exit);
AshfxResult ashfx_discard(AshfxRenderer *renderer);
AshfxResult ashfx_abandon_frame(AshfxRenderer *renderer);
AshfxResult ashfx_cloak_init(AshfxCloak *out, size_t struct_size);
AshfxResult ashfx_draw_cloak(AshfxRenderer *renderer, const AshfxCloak *cloak, const char *name);
AshfxResult ashfx_manga_init(AshfxManga *out, size_t struct_size);
AshfxResult ashfx_draw_manga(AshfxRenderer *renderer, const AshfxManga *manga, const char *name);
AshfxResult ashfx_shockwave_init(AshfxShockwave *out, size_t struct_size);
AshfxResult ashfx_draw_shockwave(AshfxRenderer *renderer,
                                 const AshfxShockwave *wave,
                                 const char *name);
AshfxResult ashfx_sprite_init(AshfxSprite *out, size_t struct_size);
AshfxResult ashfx_draw_sprite(AshfxRenderer *renderer, const AshfxSprite *sprite, const char *name);
AshfxResult ashfx_brush_init(AshfxBrush *out, size_t struct_size);
AshfxResult ashfx_trail_init(AshfxTrail *out, size_t struct_size);
AshfxResult ashfx_draw_trail(AshfxRenderer *renderer, const AshfxTrail *trail, const char *name);
AshfxResult ashfx_whirlpool_init(AshfxWhirlpool *out, size_t struct_size);
AshfxResult ashfx_draw_whirlpool(AshfxRenderer *renderer,
                                 const AshfxWhirlpool *whirlpool,
                                 const char *name);
AshfxResult ashfx_tween_init(AshfxTween *out, size_t struct_size);
AshfxResult ashfx_player_create(AshfxPlayer **player);
AshfxResult ashfx_player_destroy(AshfxPlayer *player);
AshfxResult ashfx_player_fire_shockwave(AshfxPlayer *player,
                                        double now,
                                        const AshfxShockwave *wave,
                                        const AshfxTween *tween,
                                        AshfxPlaybackId *playback);
AshfxResult ashfx_player_fire_manga(AshfxPlayer *player,
                                    double now,
                                    const AshfxManga *manga,
                                    const AshfxTween *tween,
                                    AshfxPlaybackId *playback);
AshfxResult ashfx_player_fade_cloak(AshfxPlayer *player,
                                    double now,
                                    const AshfxCloak *cloak,
                                    float progress,
                                    const AshfxTween *tween,
                                    AshfxPlaybackId *playback);
AshfxResult ashfx_player_update_cloak(AshfxPlayer *player,
                                      AshfxPlaybackId playback,
                                      const AshfxCloak *cloak);
AshfxResult ashfx_player_is_playing(const AshfxPlayer *player,
                                    AshfxPlaybackId playback,
                                    double now,
                                    VkBool32 *is_playing);
AshfxResult ashfx_player_cancel(AshfxPlayer *player, AshfxPlaybackId playback);
AshfxResult ashfx_player_cancel_all(AshfxPlayer *player);
AshfxResult ashfx_player_set_flash_limit(AshfxPlayer *player, uint32_t hits_per_second);
AshfxResult ashfx_player_set_no_flash(AshfxPlayer *player, VkBool32 no_flash);
AshfxResult ashfx_player_set_no_shake(AshfxPlayer *player, VkBool32 no_shake);
AshfxResult ashfx_draw_player(AshfxRenderer *renderer, const AshfxPlayer *player, const char *name);
AshfxResult ashfx_shader_desc_init(AshfxShaderDesc *out, size_t struct_size);
AshfxResult ashfx_add_shader(AshfxRenderer *renderer,
                             const AshfxShaderDesc *desc,
                             AshfxShaderId *shader);
AshfxResult ashfx_remove_shader(AshfxRenderer *renderer, AshfxShaderId shader);
AshfxResult ashfx_draw_init(AshfxDraw *out, size_t struct_size);
AshfxResult ashfx_draw(AshfxRenderer *renderer,
                       const AshfxDraw *draws,
                       uint32_t count,
                       const char *name);
AshfxResult ashfx_step(AshfxRenderer *renderer,
                       AshfxCanvasId canvas,
                       const AshfxDraw *draws,
                       uint32_t count,
                       const char *name);
AshfxResult ashfx_has_readable_depth(AshfxRenderer *renderer, VkBool32 *has_depth);
AshfxResult ashfx_set_copy_mode(AshfxRenderer *renderer, AshfxCopyMode mode);
AshfxResult ashfx_get_stats(AshfxRenderer *renderer, AshfxStats *stats, size_t struct_size);
AshfxResult ashfx_get_memory(AshfxRenderer *renderer,
                             AshfxMemoryReport *report,
                             size_t struct_size);
AshfxResult ashfx_enable_timing(AshfxRenderer *renderer, uint32_t queue_family);
AshfxResult ashfx_disable_timing(AshfxRenderer *renderer);
AshfxResult ashfx_get_timings(AshfxRenderer *renderer,
                              AshfxTiming *timings,
                              size_t struct_size,
                              uint32_t capacity,
                              uint32_t *count);
#ifdef __cplusplus
}
#endif
static const AshfxImageState ASHFX_STATE_COLOR_ATTACHMENT = {
    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
    VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
static const AshfxImageState ASHFX_STATE_DEPTH_ATTACHMENT = {
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
static const AshfxImageState ASHFX_STATE_DEPTH_READ_ONLY = {
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
    VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
        VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_SHADER_READ_BIT |
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT};
static const AshfxImageState ASHFX_STATE_SHADER_READ = {
    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
    VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
    VK_ACCESS_SHADER_READ_BIT};
static const AshfxImageState ASHFX_STATE_COMPUTE = {
    VK_IMAGE_LAYOUT_GENERAL,
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
    VK_ACCESS_SHADER_READ_BIT |
        VK_ACCESS_SHADER_WRITE_BIT};
static const AshfxImageState ASHFX_STATE_TRANSFER_SRC = {
    VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
    VK_PIPELINE_STAGE_TRANSFER_BIT,
    VK_ACCESS_TRANSFER_READ_BIT};
static const AshfxImageState ASHFX_STATE_TRANSFER_DST = {
    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
    VK_PIPELINE_STAGE_TRANSFER_BIT,
    VK_ACCESS_TRANSFER_WRITE_BIT};
static const AshfxImageState ASHFX_STATE_PRESENT = {
    VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
    VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
    0};
static const AshfxImageState ASHFX_STATE_UNDEFINED = {
    VK_IMAGE_LAYOUT_UNDEFINED,
    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
    VK_ACCESS_MEMORY_WRITE_BIT};
#endif
