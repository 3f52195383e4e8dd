//! The YAML in brackets and braces, which may run over several lines.

use phiral_sdk::{Attr, Field, name};
use smallvec::SmallVec;

use super::scalars::plain_length;
use super::{Keys, Reader};
use crate::property::flow;
use crate::text::{Result, fault};

impl Reader<'_> {
    /// Reads a scalar, or a collection in brackets.
    pub(super) fn flow_value(&mut self, in_flow: bool) -> Result<Attr> {
        match self.text[self.at..] {
            [b'[', b']', ..] => Ok(self.skip_pair(Attr::list(&[]))),
            [b'{', b'}', ..] => Ok(self.skip_pair(Attr::dict(&[]))),
            [b'[', ..] => self.nested(Self::flow_sequence),
            [b'{', ..] => self.nested(Self::flow_mapping),
            _ if in_flow && self.is_indicator(self.at, b'-') => self.nested(Self::dashed_sequence),
            _ => self.scalar(in_flow),
        }
    }

    fn skip_pair(&mut self, empty: Attr) -> Attr {
        self.at += 2;
        empty
    }

    fn flow_sequence(&mut self) -> Result<Attr> {
        let mut items = Vec::new();
        self.separated(b']', |reader| {
            items.push(reader.item(|reader| reader.flow_value(true))?);
            Ok(())
        })?;
        Ok(flow(Attr::list(&items)))
    }

    fn flow_mapping(&mut self) -> Result<Attr> {
        let (mut fields, mut keys) = (SmallVec::<[Field; 8]>::new(), Keys::default());
        self.separated(b'}', |reader| {
            let start = reader.at;
            let key = reader.flow_key()?;
            keys.add(key, start..reader.at)?;
            reader.skip_spaces();
            if reader.peek() != Some(b':') {
                return fault(start..reader.at, "expected a YAML key, followed by `:` and a space");
            }
            reader.at += 1;
            reader.skip_blanks();
            let is_empty = matches!(reader.peek(), None | Some(b',' | b'}'));
            let start = reader.at;
            let mut value = if is_empty { Attr::unit() } else { reader.flow_value(true)? };
            if (key == name!("name") || key == name!("callee")) && value.as_bytes().is_some() {
                value = reader.name_with_commas(start).unwrap_or(value);
            }
            fields.push(Field::new(key, value));
            Ok(())
        })?;
        Ok(flow(Attr::dict(&fields)))
    }

    /// `llc` leaves a name with commas unquoted. The one from `start` goes on up to the next key.
    fn name_with_commas(&mut self, start: usize) -> Option<Attr> {
        let first_end = self.at;
        while let [b',', rest @ ..] = &self.text[self.at..] {
            let length = plain_length(rest, true);
            let part = rest[..length].trim_ascii_end();
            if part.is_empty() || !matches!(rest.get(length), Some(b',' | b'}')) {
                break;
            }
            self.at += 1 + part.len();
        }
        (self.at > first_end).then(|| Attr::string(&self.text[start..self.at]))
    }

    /// Items after dashes inside braces. It is no standard YAML, but `llc` writes and reads it.
    fn dashed_sequence(&mut self) -> Result<Attr> {
        let mut items = Vec::new();
        while self.is_indicator(self.at, b'-') {
            self.at += 1;
            self.skip_blanks();
            items.push(self.flow_value(true)?);
            self.skip_blanks();
        }
        Ok(Attr::list(&items))
    }

    fn separated(
        &mut self,
        close: u8,
        mut read: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (open, line) = (self.here(), self.line_start);
        let unclosed =
            || fault(open.clone(), format_args!("this is never closed by a `{}`", close as char));
        self.at += 1;
        loop {
            self.skip_blanks();
            match self.peek() {
                None => return unclosed(),
                Some(byte) if byte == close => break,
                Some(_) => read(self)?,
            }
            self.skip_blanks();
            match self.peek() {
                Some(b',') => self.at += 1,
                Some(byte) if byte == close => break,
                Some(_) if self.line_start == line => {
                    return fault(self.here(), format_args!("expected `,` or `{}`", close as char));
                }
                _ => return unclosed(),
            }
        }
        self.at += 1;
        Ok(())
    }
}
