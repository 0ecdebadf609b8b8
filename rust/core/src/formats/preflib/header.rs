//! What a PrefLib file says about itself, in the current layout and in the one used until 2022.

use std::iter::Peekable;

use crate::formats::{Error, excerpt, invalid};

/// A value that the header declares, and the line that declares it.
#[derive(Clone, Copy)]
pub struct Declared<T> {
    pub line: usize,
    pub value: T,
}

#[derive(Default)]
pub struct Header<'a> {
    pub data_type: Option<Declared<&'a str>>,
    pub n_items: Option<Declared<u64>>,
    pub n_voters: Option<Declared<u64>>,
    pub n_orders: Option<Declared<u64>>,
    /// Each item's number and name.
    pub names: Vec<Declared<(u64, &'a str)>>,
}

fn whole(line: usize, text: &str, what: &str) -> Result<Declared<u64>, Error> {
    let refuse = |_| invalid(line, format!("has {} for {what}; give a whole number", excerpt(text.trim())));
    Ok(Declared { line, value: text.trim().parse().map_err(refuse)? })
}

fn item_count(line: usize, text: &str, max_items: usize) -> Result<Declared<u64>, Error> {
    let count = whole(line, text, "the number of items")?;
    if count.value > max_items as u64 {
        return Err(invalid(line, format!("declares {} items, past the limit of {max_items}", count.value)));
    }
    Ok(count)
}

impl<'a> Header<'a> {
    /// Takes the lines `# KEY: value`.
    pub fn current(
        lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
        max_items: usize,
    ) -> Result<Self, Error> {
        let mut header = Header::default();
        while let Some((line, text)) = lines.next_if(|(_, text)| text.starts_with('#')) {
            let Some((key, value)) = text[1..].split_once(':') else { continue };
            let (key, value) = (key.trim(), value.trim());
            if let Some(number) = key.strip_prefix("ALTERNATIVE NAME") {
                header.add_name(line, number, value)?;
                continue;
            }
            match key {
                "DATA TYPE" if ["soc", "soi", "toc", "toi"].contains(&value) => {
                    header.data_type = Some(Declared { line, value });
                }
                "DATA TYPE" if !value.is_empty() => {
                    let problem = format!("declares the type {}; give soc, soi, toc or toi", excerpt(value));
                    return Err(invalid(line, problem));
                }
                "NUMBER ALTERNATIVES" => header.n_items = Some(item_count(line, value, max_items)?),
                "NUMBER VOTERS" => header.n_voters = Some(whole(line, value, "the number of voters")?),
                "NUMBER UNIQUE ORDERS" => header.n_orders = Some(whole(line, value, "the number of orders")?),
                _ => {}
            }
        }
        Ok(header)
    }

    /// Takes the number of items, a line `number,name` for each, and the line `voters,sum of counts,orders`.
    pub fn legacy(
        lines: &mut impl Iterator<Item = (usize, &'a str)>,
        max_items: usize,
    ) -> Result<Self, Error> {
        let (first, text) = lines.next().unwrap_or((1, ""));
        let n_items = item_count(first, text, max_items)?;
        let mut header = Header { n_items: Some(n_items), ..Header::default() };
        let cut_short =
            || invalid(first, format!("declares {} items, but the file ends early", n_items.value));
        for _ in 0..n_items.value {
            let (line, text) = lines.next().ok_or_else(cut_short)?;
            let (number, name) = text.split_once(',').unwrap_or((text, ""));
            header.add_name(line, number, name.trim())?;
        }
        let (line, text) = lines.next().ok_or_else(cut_short)?;
        let [_, sum, orders] = text.split(',').collect::<Vec<_>>()[..] else {
            let problem =
                format!("is {}; after the items comes `voters,sum of counts,orders`", excerpt(text));
            return Err(invalid(line, problem));
        };
        header.n_voters = Some(whole(line, sum, "the number of voters")?);
        header.n_orders = Some(whole(line, orders, "the number of orders")?);
        Ok(header)
    }

    fn add_name(&mut self, line: usize, number: &str, name: &'a str) -> Result<(), Error> {
        let number = whole(line, number, "the item's number")?.value;
        self.names.push(Declared { line, value: (number, name) });
        Ok(())
    }

    /// The items' numbers, rising, and their names. A file that names none numbers them from 1.
    pub fn items(&mut self, file_size: usize) -> Result<(Vec<u64>, Vec<&'a str>), Error> {
        let named = self.names.len() as u64;
        match self.n_items {
            Some(Declared { value, .. }) if named == 0 && value <= file_size as u64 => {
                return Ok(((1..=value).collect(), vec![""; value as usize]));
            }
            Some(Declared { line, value }) if value != named => {
                return Err(invalid(line, format!("declares {value} items, but the header names {named}")));
            }
            None if named == 0 => {
                return Err(invalid(1, "starts no PrefLib header; add `# NUMBER ALTERNATIVES:`"));
            }
            _ => {}
        }
        self.names.sort_by_key(|name| name.value.0);
        if let Some(pair) = self.names.windows(2).find(|pair| pair[0].value.0 == pair[1].value.0) {
            return Err(invalid(pair[1].line, format!("names item {} again; name it once", pair[1].value.0)));
        }
        Ok(self.names.iter().map(|name| name.value).unzip())
    }
}
