<script setup>
import { ref } from "vue";
import { load } from "../shared.js";

const events = ref([]);
const next = ref(1);
const loading = ref(false);

async function more() {
  loading.value = true;
  const batch = await load(`termine-${next.value}`);
  events.value.push(...batch.events);
  next.value = batch.next;
  loading.value = false;
}
</script>

<template>
  <h1>Termine</h1>
  <div class="termine">
    <ul v-infinite-scroll="more" :infinite-scroll-disabled="loading || !next" :infinite-scroll-distance="20">
      <li v-for="event in events" :key="event.slug">
        <router-link :to="`/termine/${event.slug}`">{{ event.title }}</router-link>
        <p>{{ event.info }}</p>
      </li>
    </ul>
    <p v-if="loading">Wird geladen …</p>
  </div>
</template>

<style scoped>
.termine { height: 360px; overflow: auto; }
li { height: 80px; }
</style>
