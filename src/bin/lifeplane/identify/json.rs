//! A prediction as JSON.

use lifeplane::BigUint;
use lifeplane::analysis::Prediction;
use serde_json::{Value, json};

use crate::text;

pub fn prediction(generation: &BigUint, prediction: &Prediction) -> Value {
    let mut at = json!({
        "generation": generation.to_string(), "population": prediction.population.to_string(),
        "bounds": text::bounds_as_json(prediction.bounds.as_ref()),
    });
    prediction.ships.iter().for_each(|ships| at["ships"] = json!(ships.to_string()));
    at
}
