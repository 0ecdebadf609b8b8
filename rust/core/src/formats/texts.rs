//! Numbers the texts of a table, so that each is interpreted once however often it appears.

use foldhash::HashMap;

/// Texts end to end in one buffer.
#[derive(Default)]
pub struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, code: usize) -> Option<&str> {
        let end = *self.ends.get(code)?;
        Some(&self.joined[code.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    pub fn push(&mut self, text: &str) -> u32 {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
        self.ends.len() as u32 - 1
    }
}

/// A column that brings this many new texts in a row holds identifiers or measurements. Looking those up costs
/// more than it saves, so they get a new code each time, until one that is looked up proves to be known.
const NEW_IN_A_ROW: u32 = 1 << 10;
const LOOK_UP_EVERY: u32 = 64;

/// Among this many texts, a decimal fraction is parsed again faster than it is found.
const MANY_TEXTS: usize = 1 << 12;

fn is_fraction(bytes: &[u8]) -> bool {
    matches!(bytes, [b'-' | b'0'..=b'9', .., b'0'..=b'9' | b'%'])
        && bytes.iter().take(8).any(|&byte| byte == b'.' || byte == b',')
}

/// The entries of the cache of recent cells: more hold more, fewer stay in the processor's own cache.
const RECENT_BITS: u32 = 11;

/// A cell of up to 31 bytes, padded with zeros, with its length in the last byte.
type Key = [u64; 4];

/// For each length, the bytes of a `Key` that the cell fills.
static FILLED: [Key; 32] = {
    let (mut masks, mut bit) = ([[0; 4]; 32], 0);
    while bit < 32 * 32 {
        let (length, byte) = (bit / 32, bit % 32);
        masks[length][byte / 8] |= if byte < length { 0xff << (8 * (byte % 8)) } else { 0 };
        bit += 1;
    }
    masks
};

/// Text 0 is the empty one. White space around a text is not part of it.
pub struct Interner {
    pub texts: Texts,
    codes: HashMap<Box<[u8]>, u32>,
    /// The codes of texts of one or two ASCII bytes, which ranks are; 0 where none is known yet.
    short: Vec<u32>,
    /// Cells seen before, found with no branch on their length. An empty entry is the empty cell.
    recent: Vec<(Key, u32)>,
    /// For each column, how many texts it has brought since a known one.
    streaks: Vec<u32>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut texts = Texts::default();
        texts.push("");
        Interner {
            texts,
            codes: HashMap::default(),
            short: vec![0; 1 << 14],
            recent: vec![([0; 4], 0); 1 << RECENT_BITS],
            streaks: Vec::new(),
        }
    }
}

impl Interner {
    /// The code of a cell that is one digit, as most ranks are, if it was seen before.
    #[inline(always)]
    pub fn known_digit(&self, byte: u8) -> Option<u32> {
        Some(self.short[usize::from(byte)]).filter(|&code| code != 0 && byte.is_ascii_digit())
    }

    /// The code of the cell `text[start..end]`. The bytes after it allow reading a whole key at once.
    #[inline(always)]
    pub fn code_within(&mut self, text: &[u8], start: usize, end: usize, column: usize) -> u32 {
        let length = end - start;
        let (2..32, Some(bytes)) = (length, text[start..].first_chunk::<32>()) else {
            return self.code(&text[start..end], Some(column));
        };
        let words = bytes.as_chunks::<8>().0;
        let mut key: Key = std::array::from_fn(|k| u64::from_le_bytes(words[k]) & FILLED[length][k]);
        key[3] |= (length as u64) << 56;
        let mixed = key[0] ^ key[1].rotate_left(19) ^ key[2].rotate_left(38) ^ key[3].rotate_left(11);
        let slot = ((mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize;
        let (known, code) = self.recent[slot];
        if (0..4).fold(0, |differ, k| differ | (known[k] ^ key[k])) == 0 {
            if let Some(streak) = self.streaks.get_mut(column) {
                *streak = 0;
            }
            return code;
        }
        let code = self.code(&text[start..end], Some(column));
        self.recent[slot] = (key, code);
        code
    }

    /// The code of a cell. With no column, equal texts always get equal codes.
    #[inline(always)]
    pub fn code(&mut self, text: &[u8], column: Option<usize>) -> u32 {
        let slot = match *text {
            [] => return 0,
            [only @ 0..128] => usize::from(only),
            [first @ 1..128, second @ 0..128] => usize::from(first) << 7 | usize::from(second),
            _ => return self.long_code(text, column),
        };
        if self.short[slot] == 0 {
            self.short[slot] = self.look_up(text);
        }
        self.short[slot]
    }

    #[inline(never)]
    fn long_code(&mut self, bytes: &[u8], column: Option<usize>) -> u32 {
        let Some(column) = column else { return self.look_up(bytes) };
        if self.streaks.len() <= column {
            self.streaks.resize(column + 1, 0);
        }
        let streak = self.streaks[column];
        self.streaks[column] = streak.wrapping_add(1);
        if (streak > NEW_IN_A_ROW && !streak.is_multiple_of(LOOK_UP_EVERY))
            || (self.codes.len() > MANY_TEXTS && is_fraction(bytes))
        {
            return match str::from_utf8(bytes).unwrap_or_default().trim() {
                "" => 0,
                text => self.texts.push(text),
            };
        }
        let known = self.texts.count();
        let code = self.look_up(bytes);
        if self.texts.count() == known {
            self.streaks[column] = 0;
        }
        code
    }

    fn look_up(&mut self, bytes: &[u8]) -> u32 {
        if let Some(&code) = self.codes.get(bytes) {
            return code;
        }
        let text = String::from_utf8_lossy(bytes);
        let code = if text.trim().len() < text.len() {
            self.code(text.trim().as_bytes(), None)
        } else {
            self.texts.push(&text)
        };
        self.codes.insert(bytes.into(), code);
        code
    }
}
