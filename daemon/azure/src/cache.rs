//! Short-lived metadata, such as a project's types and states.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::Result;

const LIFETIME: SignedDuration = SignedDuration::from_mins(5);

#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<(TypeId, String), Entry>>);

struct Entry {
    made: Timestamp,
    value: Arc<OnceCell<Arc<dyn Any + Send + Sync>>>,
}

impl Cache {
    /// Callers that miss together share one `load`. A failure is not kept.
    pub(crate) async fn get<T: Send + Sync + 'static>(
        &self,
        key: String,
        load: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        let cell = {
            let mut entries = self.0.lock();
            // Once the clock has been set back, an entry from the future may be of any age.
            let now = Timestamp::now();
            entries.retain(|_, entry| (entry.made..entry.made + LIFETIME).contains(&now));
            let fresh = || Entry { made: now, value: Arc::default() };
            entries.entry((TypeId::of::<T>(), key)).or_insert_with(fresh).value.clone()
        };
        let value =
            cell.get_or_try_init(|| async { load.await.map(|it| Arc::new(it) as _) }).await?;
        Ok(value.clone().downcast().expect("the key includes the type"))
    }

    pub(crate) fn clear(&self) {
        self.0.lock().clear();
    }
}
