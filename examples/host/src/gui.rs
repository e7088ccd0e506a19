//! egui, drawn last in the frame's own command buffer.

use std::rc::Rc;

use anyhow::Result;
use ash::{Device, vk};
use ashfx_host::Owned;
use egui::{Color32, RichText};
use egui_ash_renderer::{DynamicRendering, RenderMode, allocator::DefaultAllocator};
use winit::{event::WindowEvent, window::Window};

use crate::{Controls, Frame, Gpu, Input, Pass, gpu::FRAMES_IN_FLIGHT};

pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 64);

pub struct Gui {
    state: egui_winit::State,
    renderer: egui_ash_renderer::Renderer<DefaultAllocator>,
    primitives: Vec<egui::ClippedPrimitive>,
    /// Textures that the last frame was the last to use.
    spent: Vec<egui::TextureId>,
    uploads: Owned<vk::CommandPool>,
    gpu: Rc<Gpu>,
}

impl Gui {
    pub fn new(gpu: &Rc<Gpu>, pass: &Pass, window: &Window) -> Result<Self> {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            style.interaction.selectable_labels = false;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
            style.visuals.slider_trailing_fill = true;
        });
        let side = gpu.physical.properties.limits.max_image_dimension2_d as usize;
        let scale = window.scale_factor() as f32;
        let state = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            window,
            Some(scale),
            None,
            Some(side),
        );

        let mode = match &pass.render_pass {
            Some(render_pass) => RenderMode::RenderPass(**render_pass),
            None => RenderMode::DynamicRendering(DynamicRendering {
                color_attachment_format: pass.color_format,
                depth_attachment_format: Some(pass.depth_format),
                stencil_attachment_format: None,
            }),
        };
        let options = egui_ash_renderer::Options {
            in_flight_frames: FRAMES_IN_FLIGHT,
            srgb_framebuffer: pass.is_srgb(),
            ..Default::default()
        };
        let (instance, device) = (&gpu.instance.raw, gpu.device.clone());
        let renderer = egui_ash_renderer::Renderer::with_default_allocator(
            instance,
            gpu.physical.handle,
            device,
            mode,
            options,
        )?;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        // SAFETY: each upload is waited for.
        let uploads = unsafe {
            gpu.own(gpu.device.create_command_pool(&pool, None)?, Device::destroy_command_pool)
        };
        Ok(Self {
            state,
            renderer,
            primitives: Vec::new(),
            spent: Vec::new(),
            uploads,
            gpu: gpu.clone(),
        })
    }

    pub fn handle(&mut self, window: &Window, event: &WindowEvent) {
        let _ = self.state.on_window_event(window, event);
    }

    pub fn is_typing(&self) -> bool {
        self.state.egui_ctx().text_edit_focused()
    }

    /// Gives the events since the last frame to `input` and to the interface that `build` makes.
    pub fn update(
        &mut self,
        window: &Window,
        input: &mut Input,
        mut build: impl FnMut(&mut egui::Ui, &Input),
    ) -> Result<()> {
        let context = self.state.egui_ctx().clone();
        let scale = egui_winit::pixels_per_point(&context, window);
        let mut raw = self.state.take_egui_input(window);
        // In a resize the window can be ahead of the swapchain.
        raw.screen_rect = Some(egui::Rect::from_min_max(
            egui::Pos2::ZERO,
            (input.size / scale).to_array().into(),
        ));
        input.read(&raw.events, &context, scale);
        let mut output = context.run_ui(raw, |ui| build(ui, input));
        self.state.handle_platform_output(window, output.platform_output);
        self.primitives = context.tessellate(output.shapes, output.pixels_per_point);

        let changed = std::mem::take(&mut output.textures_delta.set);
        let spent =
            std::mem::replace(&mut self.spent, output.textures_delta.free.drain().collect());
        if !changed.is_empty() || !spent.is_empty() {
            // Only when a new glyph appears. The frame in flight is reading the atlas.
            self.gpu.wait_idle()?;
        }
        for (id, deltas) in changed {
            for delta in deltas {
                self.renderer.set_texture(self.gpu.queue, *self.uploads, id, &delta)?;
            }
        }
        Ok(spent.into_iter().try_for_each(|id| self.renderer.free_texture(id))?)
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let (extent, scale) =
            (frame.recording.swapchain.extent, self.state.egui_ctx().pixels_per_point());
        Ok(frame
            .pass(|commands| self.renderer.cmd_draw(commands, extent, scale, &self.primitives))?)
    }
}

/// The card in the corner that names an example and lists its controls.
pub fn card(
    ui: &egui::Ui,
    title: &str,
    controls: Controls,
    is_touched: bool,
    widgets: impl FnOnce(&mut egui::Ui),
) {
    let frame =
        egui::Frame::new().fill(Color32::from_black_alpha(200)).corner_radius(6).inner_margin(10);
    egui::Area::new("card".into()).fixed_pos([12.0, 12.0]).fade_in(false).show(ui, |ui| {
        frame.show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.heading(RichText::new(title).strong());
            egui::Grid::new("controls").show(ui, |ui| {
                for (key, action) in controls.iter().chain(&[("Esc", "quit")]) {
                    ui.colored_label(ACCENT, *key);
                    ui.label(*action);
                    ui.end_row();
                }
            });
            widgets(ui);
            if !is_touched {
                ui.label(RichText::new("Playing by itself until you click").italics());
            }
        })
    });
}
