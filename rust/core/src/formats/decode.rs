//! Bytes to text, by Firefox's detector and decoders.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Bytes that the detector sees, from the first that is not ASCII: more is surer, less is faster.
const SAMPLE: usize = 1 << 16;

pub struct Decoder(encoding_rs::Decoder);

impl Decoder {
    pub fn new(opening: &[u8]) -> Self {
        let plain = Encoding::ascii_valid_up_to(opening);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&opening[plain.saturating_sub(64)..opening.len().min(plain + SAMPLE)], false);
        Decoder(detector.guess(None, Utf8Detection::Allow).new_decoder())
    }

    pub fn encoding(&self) -> &'static str {
        self.0.encoding().name()
    }

    /// The text of the next bytes, or else the position of the first that is malformed.
    pub fn decode(&mut self, bytes: &[u8], last: bool) -> Result<String, usize> {
        let room = self.0.max_utf8_buffer_length_without_replacement(bytes.len()).ok_or(0usize)?;
        let mut text = String::with_capacity(room);
        match self.0.decode_to_string_without_replacement(bytes, &mut text, last) {
            (encoding_rs::DecoderResult::InputEmpty, _) => Ok(text),
            (_, read) => Err(read.saturating_sub(1)),
        }
    }
}
