//! The browser's IndexedDB, which keeps each recent project in three parts: its entry in the list,
//! the head of its file, and the table, which is large and seldom changes.

use js_sys::{Array, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, IdbDatabase, IdbObjectStore, IdbRequest, IdbTransaction, IdbTransactionMode};

use crate::dom;

const ENTRIES: &str = "entries";
const HEADS: &str = "heads";
const TABLES: &str = "tables";
const STORES: [&str; 3] = [ENTRIES, HEADS, TABLES];

type Result<T> = std::result::Result<T, JsValue>;

/// Stored as JSON, which later releases must go on reading.
#[derive(Clone, PartialEq, Serialize)]
pub struct Entry {
    pub key: String,
    /// New at each save, so that a tab can tell when another has written.
    pub revision: String,
    pub name: String,
    pub analyses: usize,
    /// Milliseconds since 1970.
    pub time: f64,
}

pub struct Transaction(IdbTransaction);

impl Transaction {
    /// It ends by itself at the first `await` of anything but its own requests.
    pub async fn begin(mode: IdbTransactionMode) -> Result<Self> {
        let opening = dom::window().indexed_db()?.ok_or(JsValue::NULL)?.open("residua")?;
        let request = opening.clone();
        let create = Closure::<dyn Fn() -> Result<()>>::new(move || {
            let database: IdbDatabase = request.result()?.unchecked_into();
            STORES.iter().try_for_each(|name| database.create_object_store(name).map(drop))
        });
        opening.set_onupgradeneeded(Some(create.as_ref().unchecked_ref()));
        let database: IdbDatabase = outcome(&opening).await?.unchecked_into();
        let names: Array = STORES.into_iter().map(JsValue::from).collect();
        let transaction = database.transaction_with_str_sequence_and_mode(&names, mode);
        // It stays open until the transaction has ended.
        database.close();
        transaction.map(Self)
    }

    fn store(&self, name: &str) -> Result<IdbObjectStore> {
        self.0.object_store(name)
    }

    async fn get(&self, store: &str, key: &str) -> Result<JsValue> {
        outcome(&self.store(store)?.get(&key.into())?).await
    }

    pub async fn entries(&self) -> Result<Vec<Entry>> {
        let all: Array = outcome(&self.store(ENTRIES)?.get_all()?).await?.unchecked_into();
        Ok(all.iter().filter_map(entry).collect())
    }

    pub async fn entry(&self, key: &str) -> Result<Option<Entry>> {
        Ok(entry(self.get(ENTRIES, key).await?))
    }

    pub async fn content(&self, key: &str) -> Result<(String, Blob)> {
        let head = self.get(HEADS, key).await?.as_string().ok_or(JsValue::NULL)?;
        Ok((head, self.get(TABLES, key).await?.dyn_into()?))
    }

    pub fn put(&self, entry: &Entry, head: &str, table: Option<&Blob>) -> Result<()> {
        let (key, listed) =
            (JsValue::from(&entry.key), serde_json::to_string(entry).unwrap_or_default());
        self.store(ENTRIES)?.put_with_key(&listed.into(), &key)?;
        self.store(HEADS)?.put_with_key(&head.into(), &key)?;
        table.map_or(Ok(()), |table| self.store(TABLES)?.put_with_key(table, &key).map(drop))
    }

    pub fn delete(&self, key: &str) -> Result<()> {
        STORES.iter().try_for_each(|name| self.store(name)?.delete(&key.into()).map(drop))
    }

    /// Waits until everything is on disk, which is when a full one is found out.
    pub async fn finish(self) -> Result<()> {
        let ended = Promise::new(&mut |resolve, reject| {
            self.0.set_oncomplete(Some(&resolve));
            self.0.set_onabort(Some(&reject));
        });
        JsFuture::from(ended).await.map(drop).map_err(|_| self.0.error().into())
    }
}

fn entry(stored: JsValue) -> Option<Entry> {
    let field = dom::json_fields(&stored.as_string()?)?;
    Some(Entry {
        key: field("key").as_string()?,
        revision: field("revision").as_string()?,
        name: field("name").as_string()?,
        analyses: field("analyses").as_f64()? as usize,
        time: field("time").as_f64()?,
    })
}

async fn outcome(request: &IdbRequest) -> Result<JsValue> {
    let ended = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    match JsFuture::from(ended).await {
        Ok(_) => request.result(),
        Err(_) => Err(request.error()?.into()),
    }
}
