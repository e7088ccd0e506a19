//! What came of one check, and the JSON in which it goes to the report.

use std::collections::BTreeMap;

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Passed, Self::Failed, Self::Skipped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }
}

/// A benchmark's medians.
#[derive(Clone, Copy)]
pub struct Times {
    pub frame_ms: f64,
    pub record_us: f64,
    pub frames: u64,
}

pub struct Outcome {
    pub verdict: Verdict,
    pub detail: String,
    pub times: Option<Times>,
    /// The files that show a fault, by name.
    pub evidence: BTreeMap<String, Vec<u8>>,
}

impl Outcome {
    pub fn new(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self { verdict, detail: detail.into(), times: None, evidence: BTreeMap::new() }
    }

    /// Fails it, and keeps what it says of an earlier fault.
    pub fn add_fault(&mut self, error: &anyhow::Error) {
        self.detail = match self.verdict {
            Verdict::Failed => format!("{}; {error:#}", self.detail),
            Verdict::Passed | Verdict::Skipped => format!("{error:#}"),
        };
        self.verdict = Verdict::Failed;
    }

    /// Without the evidence.
    pub fn to_json(&self, name: &str) -> Value {
        let mut json =
            json!({ "name": name, "result": self.verdict.name(), "detail": self.detail });
        if let Some(Times { frame_ms, record_us, frames }) = self.times {
            json["frame_ms"] = frame_ms.into();
            json["record_us"] = record_us.into();
            json["frames"] = frames.into();
        }
        json
    }

    /// The evidence is taken too, if `json` has it.
    pub fn from_json(json: &Value) -> Option<Self> {
        let times = || {
            Some(Times {
                frame_ms: json["frame_ms"].as_f64()?,
                record_us: json["record_us"].as_f64()?,
                frames: json["frames"].as_u64()?,
            })
        };
        Some(Self {
            verdict: Verdict::ALL.into_iter().find(|it| json["result"] == it.name())?,
            detail: json["detail"].as_str()?.into(),
            times: times(),
            evidence: serde_json::from_value(json["evidence"].clone()).unwrap_or_default(),
        })
    }
}
