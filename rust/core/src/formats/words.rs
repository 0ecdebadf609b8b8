//! Numbers the distinct texts of a table, so that each is interpreted once however often it appears.

use foldhash::HashMap;

/// Text 0 is the empty one. White space around a text is not part of it.
pub struct Words {
    pub texts: Vec<String>,
    codes: HashMap<Box<[u8]>, u32>,
    /// The codes of texts of one or two ASCII bytes, which ranks are; 0 where none is known yet.
    short: Vec<u32>,
}

impl Default for Words {
    fn default() -> Self {
        Words { texts: vec![String::new()], codes: HashMap::default(), short: vec![0; 1 << 14] }
    }
}

impl Words {
    #[inline(always)]
    pub fn code(&mut self, text: &[u8]) -> u32 {
        let slot = match *text {
            [] => return 0,
            [only @ 0..128] => usize::from(only),
            [first @ 1..128, second @ 0..128] => usize::from(first) << 7 | usize::from(second),
            _ => return self.look_up(text),
        };
        if self.short[slot] == 0 {
            self.short[slot] = self.look_up(text);
        }
        self.short[slot]
    }

    #[inline(never)]
    fn look_up(&mut self, bytes: &[u8]) -> u32 {
        if let Some(&code) = self.codes.get(bytes) {
            return code;
        }
        let text = String::from_utf8_lossy(bytes);
        let code = if text.trim().len() < text.len() {
            self.code(text.trim().as_bytes())
        } else {
            self.texts.push(text.into_owned());
            self.texts.len() as u32 - 1
        };
        self.codes.insert(bytes.into(), code);
        code
    }
}
