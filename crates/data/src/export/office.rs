//! The container of XLSX and DOCX files: XML parts in a ZIP archive.

use std::borrow::Cow;
use std::io::{self, BufWriter, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
/// The namespace of `r:id` attributes, and the start of each relationship's type.
pub const RELATIONSHIPS: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Text made safe for an XML or HTML element, or an attribute in double quotes.
pub fn escape(text: &str) -> Cow<'_, str> {
    let unwritable =
        |c: char| (c < ' ' && !matches!(c, '\t' | '\n')) || matches!(c, '\u{fffe}' | '\u{ffff}');
    if !text.contains(|c| matches!(c, '&' | '<' | '>' | '"') || unwritable(c)) {
        return text.into();
    }
    let text = text.replace(unwritable, " ").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").into()
}

pub struct Package {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    folder: &'static str,
    content_types: String,
    /// From the main part to the others.
    relationships: String,
}

impl Package {
    /// `folder` holds the parts: `xl` or `word`.
    pub fn new(folder: &'static str) -> Self {
        let zip = ZipWriter::new(Cursor::default());
        Self { zip, folder, content_types: String::new(), relationships: String::new() }
    }

    fn start(&mut self, path: &str) -> io::Result<()> {
        // Higher levels take several times as long on a large sheet.
        let options = SimpleFileOptions::default().compression_level(Some(1));
        Ok(self.zip.start_file(path, options)?)
    }

    /// Starts a part, and returns a writer for its bytes.
    pub fn part(&mut self, name: &str, content_type: &str) -> io::Result<impl Write + use<'_>> {
        let path = format!("{}/{name}", self.folder);
        self.content_types +=
            &format!("<Override PartName=\"/{path}\" ContentType=\"{content_type}\"/>");
        self.start(&path)?;
        Ok(BufWriter::with_capacity(1 << 16, &mut self.zip))
    }

    /// Starts an XML part of a kind such as `spreadsheetml.styles`.
    pub fn xml_part(&mut self, name: &str, kind: &str) -> io::Result<impl Write + use<'_>> {
        let content_type = format!("application/vnd.openxmlformats-officedocument.{kind}+xml");
        let mut part = self.part(name, &content_type)?;
        part.write_all(DECLARATION.as_bytes())?;
        Ok(part)
    }

    /// Lets the main part refer to another by `id`.
    pub fn relate(&mut self, id: &str, kind: &str, name: &str) {
        self.relationships += &relationship(id, kind, name);
    }

    /// `main` names the part that a program opens first.
    pub fn finish(mut self, main: &str, out: &mut dyn Write) -> io::Result<()> {
        let folder = self.folder;
        let root = relationship("main", "officeDocument", &format!("{folder}/{main}"));
        let inner = std::mem::take(&mut self.relationships);
        for (path, list) in [("_rels/.rels", root), (&format!("{folder}/_rels/{main}.rels"), inner)]
        {
            self.start(path)?;
            write!(
                self.zip,
                "{DECLARATION}<Relationships xmlns=\"{PACKAGE}/relationships\">{list}</Relationships>"
            )?;
        }
        self.start("[Content_Types].xml")?;
        write!(
            self.zip,
            "{DECLARATION}<Types xmlns=\"{PACKAGE}/content-types\"><Default Extension=\"rels\" \
             ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
             <Default Extension=\"xml\" ContentType=\"application/xml\"/>{}</Types>",
            self.content_types
        )?;
        out.write_all(self.zip.finish()?.get_ref())
    }
}

fn relationship(id: &str, kind: &str, target: &str) -> String {
    format!("<Relationship Id=\"{id}\" Type=\"{RELATIONSHIPS}/{kind}\" Target=\"{target}\"/>")
}
