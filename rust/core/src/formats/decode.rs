//! Bytes to text, by Firefox's detector and decoders.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Bytes that the detector sees, from the first that is not ASCII: more is surer, less is faster.
const SAMPLE: usize = 1 << 16;

pub struct Decoder {
    decoder: encoding_rs::Decoder,
    started: bool,
}

impl Decoder {
    pub fn new(opening: &[u8]) -> Self {
        let plain = Encoding::ascii_valid_up_to(opening);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&opening[plain.saturating_sub(64)..opening.len().min(plain + SAMPLE)], false);
        Decoder { decoder: detector.guess(None, Utf8Detection::Allow).new_decoder(), started: false }
    }

    pub fn encoding(&self) -> &'static str {
        self.decoder.encoding().name()
    }

    /// The text of the next bytes, or else the position of the first that is malformed.
    pub fn decode<'a>(&mut self, bytes: &'a [u8], last: bool) -> Result<Cow<'a, str>, usize> {
        // A text in one part can often be borrowed.
        if !std::mem::replace(&mut self.started, true)
            && last
            && let (text, encoding, false) = self.decoder.encoding().decode(bytes)
        {
            self.decoder = encoding.new_decoder();
            return Ok(text);
        }
        let room = self.decoder.max_utf8_buffer_length_without_replacement(bytes.len()).ok_or(0usize)?;
        let mut text = String::with_capacity(room);
        match self.decoder.decode_to_string_without_replacement(bytes, &mut text, last) {
            (encoding_rs::DecoderResult::InputEmpty, _) => Ok(text.into()),
            (_, read) => Err(read.saturating_sub(1)),
        }
    }
}
