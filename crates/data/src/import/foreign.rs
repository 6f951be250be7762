//! Names the kinds of file that are no table, in place of reading them as nonsense.

use super::ImportError;

pub(super) fn refuse(name: &str, text: &str) -> Result<(), ImportError> {
    let start: String = text.trim_start().chars().take(2000).collect::<String>().to_lowercase();
    let controls = start.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    let squeezed: String = start.split_whitespace().collect();
    let what = if start.starts_with("%pdf") {
        "a PDF document"
    } else if ["<!doctype", "<html", "<?xml", "<table"].iter().any(|tag| start.starts_with(tag)) {
        "a web page or XML"
    } else if ["{\"", "[{", "[["].iter().any(|opening| squeezed.starts_with(opening)) {
        "JSON"
    } else if start.starts_with("{\\rtf") {
        "formatted text (RTF)"
    } else if controls > 3 && controls * 25 > start.len() {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase();
        if ["csv", "txt", "tsv", "dat"].contains(&extension.as_str()) && start.contains('\0') {
            let error = ImportError::new(
                "The file is not text, or is in an encoding that it does not declare.",
            );
            return Err(error.offering("Try UTF-16", "encoding", "UTF-16LE"));
        }
        "neither text nor a known format"
    } else {
        return Ok(());
    };
    Err(ImportError::new(format!(
        "The file is {what}. Residua reads delimited text (CSV), XLSX, XLS, ODS, SPSS and Stata files, and pasted cells."
    )))
}
