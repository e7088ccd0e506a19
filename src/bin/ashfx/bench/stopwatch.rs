//! The GPU time of one submission.

use std::rc::Rc;

use anyhow::{Result, ensure};
use ash::vk;
use ashfx_host::{Gpu, Owned};

pub struct Stopwatch {
    gpu: Rc<Gpu>,
    pool: Owned<vk::QueryPool>,
    valid_bits: u32,
}

impl Stopwatch {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let valid_bits = gpu.physical.timestamp_bits(gpu.queue_family);
        ensure!(valid_bits > 0, "the device has no timestamps");
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the device is alive, and `time` waits for each use of the pool.
        let pool = unsafe {
            gpu.own(gpu.device.create_query_pool(&info, None)?, ash::Device::destroy_query_pool)
        };
        Ok(Self { gpu: gpu.clone(), pool, valid_bits })
    }

    /// Runs what `record` records, and returns its milliseconds.
    pub fn time(&self, record: impl FnOnce(vk::CommandBuffer) -> Result<()>) -> Result<f64> {
        let device = &self.gpu.device;
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        let mut ticks = [0u64; 2];
        // SAFETY: both queries are reset, written and waited for before they are read.
        unsafe {
            self.gpu.run(|commands| {
                device.cmd_reset_query_pool(commands, *self.pool, 0, 2);
                device.cmd_write_timestamp(commands, stage, *self.pool, 0);
                record(commands)?;
                device.cmd_write_timestamp(commands, stage, *self.pool, 1);
                Ok(())
            })?;
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            device.get_query_pool_results(*self.pool, 0, &mut ticks, flags)?;
        }
        let [start, end] = ticks;
        // The counter wraps at its number of valid bits.
        let largest_tick = u64::MAX >> (u64::BITS - self.valid_bits);
        let elapsed = end.wrapping_sub(start) & largest_tick;
        // MoltenVK's period drifts, so it is read for each measurement.
        // SAFETY: the instance and the physical device are alive.
        let now = unsafe {
            self.gpu.instance.raw.get_physical_device_properties(self.gpu.physical.handle)
        };
        Ok(elapsed as f64 * f64::from(now.limits.timestamp_period) / 1e6)
    }
}
